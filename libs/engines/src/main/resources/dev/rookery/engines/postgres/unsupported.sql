-- What would be missing from the script, which must then not pass for complete.
SELECT pg_describe_object(d.classid, d.objid, 0) AS what
FROM pg_depend d JOIN target t ON (d.refclassid, d.refobjid) = ('pg_namespace'::regclass, t.oid)
WHERE (d.classid, d.objid) NOT IN (TABLE members)
  AND (d.classid::regclass::text NOT IN
         ('pg_class', 'pg_type', 'pg_proc', 'pg_extension', 'pg_statistic_ext', 'pg_default_acl', 'pg_publication_namespace')
    OR (d.classid, d.objid) IN (SELECT 'pg_class'::regclass, oid FROM relations WHERE relkind = 'f' OR reloftype <> 0)
    OR (d.classid, d.objid) IN (SELECT 'pg_type'::regclass, oid FROM types WHERE typtype = 'b' AND typelem = 0)
    OR (d.classid, d.objid) IN (
      SELECT 'pg_proc'::regclass, aggfnoid FROM pg_aggregate WHERE aggkind <> 'n' OR aggmtransfn <> 0 OR aggserialfn <> 0 OR aggsortop <> 0))
ORDER BY 1 LIMIT 10
