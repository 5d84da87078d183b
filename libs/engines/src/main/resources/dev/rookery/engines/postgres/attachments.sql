-- What is added to the objects once they all exist.
SELECT ddl FROM (
  SELECT 1 AS rank, format('ALTER SEQUENCE %s OWNED BY %s.%I', c.name, d.refobjid::regclass, a.attname) AS ddl
  FROM relations c JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = ('pg_class'::regclass, c.oid, 'a')
  JOIN pg_attribute a ON (a.attrelid, a.attnum) = (d.refobjid, d.refobjsubid) WHERE c.relkind = 'S'
  UNION ALL
  SELECT 1, format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s', c.name, a.attname, pg_get_expr(d.adbin, d.adrelid))
  FROM relations c JOIN pg_attrdef d ON d.adrelid = c.oid JOIN pg_attribute a ON (a.attrelid, a.attnum) = (c.oid, d.adnum)
  WHERE (c.relkind = 'v' OR NOT a.attislocal) AND a.attgenerated = ''
  UNION ALL
  SELECT 1, format('ALTER TABLE %s ALTER %I SET NOT NULL', c.name, a.attname)
  FROM relations c JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE a.attnum > 0 AND a.attnotnull AND NOT a.attislocal AND NOT EXISTS (
    SELECT FROM pg_inherits i JOIN pg_attribute p ON p.attrelid = i.inhparent WHERE i.inhrelid = c.oid AND p.attname = a.attname AND p.attnotnull)
  UNION ALL
  -- Without ONLY, an index on a partitioned table makes those of its partitions too.
  SELECT 2, replace(pg_get_indexdef(c.oid), ' ON ONLY ', ' ON ') FROM relations c
  WHERE c.relkind IN ('i', 'I') AND NOT c.relispartition
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = c.oid AND contype IN ('p', 'u', 'x'))
  UNION ALL
  SELECT 3, format('ALTER %s ADD CONSTRAINT %I %s',
    CASE WHEN k.contypid <> 0 THEN 'DOMAIN ' || k.contypid::regtype ELSE 'TABLE ' || k.conrelid::regclass END, k.conname, pg_get_constraintdef(k.oid))
  FROM pg_constraint k JOIN target t ON t.oid = k.connamespace
  WHERE (k.contype = 'f' OR NOT k.convalidated) AND k.conislocal AND k.conparentid = 0 AND ('pg_class'::regclass, k.conrelid) NOT IN (TABLE members)
  UNION ALL
  SELECT 4, pg_get_triggerdef(g.oid) || CASE g.tgenabled WHEN 'O' THEN '' ELSE format(E';\nALTER TABLE %s %s TRIGGER %I', c.name,
    CASE g.tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' ELSE 'ENABLE REPLICA' END, g.tgname) END
  FROM relations c JOIN pg_trigger g ON g.tgrelid = c.oid WHERE NOT g.tgisinternal AND g.tgparentid = 0
  UNION ALL
  SELECT 4, rtrim(pg_get_ruledef(w.oid), ';') FROM relations c JOIN pg_rewrite w ON w.ev_class = c.oid WHERE w.rulename <> '_RETURN'
  UNION ALL
  SELECT 4, pg_get_statisticsobjdef(s.oid) FROM pg_statistic_ext s JOIN target t ON t.oid = s.stxnamespace
  UNION ALL
  SELECT 5, concat('ALTER TABLE ', name, ' ENABLE ROW LEVEL SECURITY', CASE WHEN relforcerowsecurity THEN ', FORCE ROW LEVEL SECURITY' END)
  FROM relations WHERE relrowsecurity
  UNION ALL
  SELECT 6, concat('CREATE POLICY ', quote_ident(p.policyname), ' ON ', format('%I.%I', p.schemaname, p.tablename)::regclass, ' AS ', p.permissive,
    ' FOR ', p.cmd, ' TO ', (SELECT string_agg(quote_ident(role), ', ') FROM unnest(p.roles) role),
    ' USING (' || p.qual || ')', ' WITH CHECK (' || p.with_check || ')')
  FROM pg_policies p JOIN target t ON t.nspname = p.schemaname
  UNION ALL
  SELECT 7, format('COMMENT ON %s %s IS %L', CASE WHEN o.type LIKE '% column' THEN 'COLUMN' WHEN o.type LIKE '% constraint' THEN 'CONSTRAINT'
    WHEN o.type = 'statistics object' THEN 'STATISTICS' ELSE upper(o.type) END, o.identity, d.description)
  FROM pg_description d, pg_identify_object(d.classoid, d.objoid, d.objsubid) o,
    pg_identify_object_as_address(d.classoid, d.objoid, d.objsubid) address, target t
  -- Objects below this oid came with the server.
  WHERE d.objoid >= 16384 AND (d.classoid, d.objoid) NOT IN (TABLE members) AND o.type NOT IN ('extension', 'domain constraint')
    AND (o.schema = quote_ident(t.nspname) OR address.object_names[1] = t.nspname)
) attachments ORDER BY rank, ddl COLLATE "C"
