-- Which object needs which. A default, a constraint, a view's rule, a row type and an array type count as their owner.
, owners (class, oid, id) AS (
  SELECT 'pg_class'::regclass, oid, 'r' || oid FROM relations
  UNION ALL SELECT 'pg_proc'::regclass, oid, 'p' || oid FROM routines
  UNION ALL SELECT 'pg_type'::regclass, part, CASE WHEN typrelid <> 0 THEN 'r' || typrelid ELSE 't' || oid END
    FROM types, unnest(ARRAY[oid, typarray]) part WHERE typarray <> 0
  UNION ALL SELECT d.tableoid, d.oid, 'r' || c.oid FROM pg_attrdef d JOIN relations c ON c.oid = d.adrelid
  UNION ALL SELECT w.tableoid, w.oid, 'r' || c.oid FROM pg_rewrite w JOIN relations c ON c.oid = w.ev_class WHERE w.rulename = '_RETURN'
  UNION ALL SELECT k.tableoid, k.oid, CASE WHEN k.contypid <> 0 THEN 't' || k.contypid ELSE 'r' || k.conrelid END
    FROM pg_constraint k JOIN target t ON t.oid = k.connamespace WHERE k.contype <> 'f')
SELECT DISTINCT dependent.id, needed.id AS needed
FROM pg_depend d
JOIN owners dependent ON (dependent.class, dependent.oid) = (d.classid, d.objid)
JOIN owners needed ON (needed.class, needed.oid) = (d.refclassid, d.refobjid)
-- A sequence that a column owns is tied to it afterwards.
WHERE dependent.id <> needed.id AND (d.classid, d.objid) NOT IN (SELECT 'pg_class'::regclass, seqrelid FROM pg_sequence)
ORDER BY 1, 2
