-- The objects that others can depend on. An id is a letter for the catalogue and the oid.
, sequence_options AS (
  SELECT seqrelid, seqtypid, format('INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s%s',
    seqincrement, seqmin, seqmax, seqstart, seqcache, CASE WHEN seqcycle THEN ' CYCLE' END) AS options
  FROM pg_sequence),
columns AS (
  SELECT a.attrelid, a.attnum AS position, concat(quote_ident(a.attname), ' ', format_type(a.atttypid, a.atttypmod),
    CASE WHEN a.attcollation <> y.typcollation THEN ' COLLATE ' || a.attcollation::regcollation END,
    CASE WHEN a.attgenerated = '' THEN ' DEFAULT ' || pg_get_expr(d.adbin, d.adrelid)
      ELSE ' GENERATED ALWAYS AS (' || pg_get_expr(d.adbin, d.adrelid) || CASE a.attgenerated WHEN 's' THEN ') STORED' ELSE ') VIRTUAL' END END,
    CASE WHEN a.attidentity <> '' THEN (
      SELECT format(' GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s)',
        CASE a.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, s.seqrelid::regclass, s.options)
      FROM pg_depend o JOIN sequence_options s ON s.seqrelid = o.objid
      WHERE (o.classid, o.refobjid, o.refobjsubid, o.deptype) = ('pg_class'::regclass, a.attrelid, a.attnum, 'i')) END,
    CASE WHEN a.attnotnull THEN ' NOT NULL' END) AS definition
  FROM relations c JOIN pg_attribute a ON a.attrelid = c.oid JOIN pg_type y ON y.oid = a.atttypid
  LEFT JOIN pg_attrdef d ON (d.adrelid, d.adnum) = (a.attrelid, a.attnum)
  WHERE a.attnum > 0 AND NOT a.attisdropped AND a.attislocal AND c.relkind IN ('r', 'p', 'c')
  UNION ALL
  SELECT k.conrelid, 10000, 'CONSTRAINT ' || quote_ident(k.conname) || ' ' || pg_get_constraintdef(k.oid)
  FROM relations c JOIN pg_constraint k ON k.conrelid = c.oid
  WHERE k.contype IN ('p', 'u', 'c', 'x') AND k.conislocal AND k.conparentid = 0 AND k.convalidated),
bodies AS (
  SELECT attrelid, E' (\n  ' || string_agg(definition, E',\n  ' ORDER BY position, definition) || E'\n)' AS body FROM columns GROUP BY attrelid)
SELECT id, ddl FROM (
  SELECT 0 AS rank, '' AS name, 'schema' AS id,
    format(E'CREATE SCHEMA IF NOT EXISTS %1$I;\n\nSET search_path = %1$I, public', nspname) AS ddl
  FROM target
  UNION ALL
  SELECT 1, e.extname, 'x' || e.oid, format('CREATE EXTENSION IF NOT EXISTS %I WITH SCHEMA %s', e.extname, e.extnamespace::regnamespace)
  FROM pg_extension e, target t WHERE e.extnamespace IN (t.oid, coalesce(to_regnamespace('public'), 0))
  UNION ALL
  SELECT 2, y.name, 't' || y.oid, CASE y.typtype
    WHEN 'e' THEN format('CREATE TYPE %s AS ENUM (%s)', y.name,
      (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = y.oid))
    WHEN 'r' THEN (SELECT format('CREATE TYPE %s AS RANGE (SUBTYPE = %s%s)', y.name, format_type(rngsubtype, NULL),
      ', SUBTYPE_DIFF = ' || nullif(rngsubdiff::oid, 0)::regproc) FROM pg_range WHERE rngtypid = y.oid)
    ELSE concat('CREATE DOMAIN ', y.name, ' AS ', format_type(y.typbasetype, y.typtypmod),
      (SELECT ' COLLATE ' || y.typcollation::regcollation FROM pg_type b WHERE b.oid = y.typbasetype AND b.typcollation <> y.typcollation),
      ' DEFAULT ' || pg_get_expr(y.typdefaultbin, 0), CASE WHEN y.typnotnull THEN ' NOT NULL' END,
      (SELECT string_agg(' CONSTRAINT ' || quote_ident(conname) || ' ' || pg_get_constraintdef(oid), '' ORDER BY conname)
        FROM pg_constraint WHERE contypid = y.oid AND contype = 'c' AND convalidated)) END
  FROM types y WHERE y.typtype IN ('e', 'r', 'd')
  UNION ALL
  SELECT 2, c.name, 'r' || c.oid, 'CREATE TYPE ' || c.name || ' AS' || coalesce(b.body, ' ()')
  FROM relations c LEFT JOIN bodies b ON b.attrelid = c.oid WHERE c.relkind = 'c'
  UNION ALL
  SELECT 3, c.name, 'r' || c.oid, format('CREATE SEQUENCE %s AS %s %s', c.name, format_type(s.seqtypid, NULL), s.options)
  FROM relations c JOIN sequence_options s ON s.seqrelid = c.oid
  WHERE NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, c.oid, 'i'))
  UNION ALL
  SELECT 4, c.name, 'r' || c.oid, concat('CREATE ', CASE c.relpersistence WHEN 'u' THEN 'UNLOGGED ' END, 'TABLE ', c.name,
    CASE WHEN c.relispartition THEN concat(' PARTITION OF ', i.parents, b.body, ' ', pg_get_expr(c.relpartbound, c.oid))
      ELSE concat(coalesce(b.body, ' ()'), ' INHERITS (' || i.parents || ')') END,
    ' PARTITION BY ' || pg_get_partkeydef(c.oid), ' WITH (' || array_to_string(c.reloptions, ', ') || ')')
  FROM relations c LEFT JOIN bodies b ON b.attrelid = c.oid,
    LATERAL (SELECT string_agg(inhparent::regclass::text, ', ' ORDER BY inhseqno) AS parents FROM pg_inherits WHERE inhrelid = c.oid) i
  WHERE c.relkind IN ('r', 'p')
  UNION ALL
  SELECT 5, p.oid::regprocedure::text, 'p' || p.oid, CASE WHEN p.prokind <> 'a' THEN rtrim(pg_get_functiondef(p.oid), E'\n') ELSE (
    SELECT concat('CREATE AGGREGATE ', p.oid::regproc, ' (', coalesce(nullif(pg_get_function_arguments(p.oid), ''), '*'),
      ') (SFUNC = ', aggtransfn, ', STYPE = ', format_type(aggtranstype, NULL), ', FINALFUNC = ' || nullif(aggfinalfn::oid, 0)::regproc,
      CASE WHEN aggfinalextra THEN ', FINALFUNC_EXTRA' END, ', COMBINEFUNC = ' || nullif(aggcombinefn::oid, 0)::regproc,
      ', INITCOND = ' || quote_literal(agginitval), CASE p.proparallel WHEN 's' THEN ', PARALLEL = SAFE' WHEN 'r' THEN ', PARALLEL = RESTRICTED' END, ')')
    FROM pg_aggregate WHERE aggfnoid = p.oid) END
  FROM routines p
  UNION ALL
  SELECT 6, c.name, 'r' || c.oid, concat('CREATE ', CASE c.relkind WHEN 'm' THEN 'MATERIALIZED ' END, 'VIEW ', c.name,
    ' WITH (' || array_to_string(c.reloptions, ', ') || ')', E' AS\n', rtrim(pg_get_viewdef(c.oid), ';'),
    CASE WHEN c.relkind = 'm' AND NOT c.relispopulated THEN E'\nWITH NO DATA' END)
  FROM relations c WHERE c.relkind IN ('v', 'm')
) objects ORDER BY rank, name COLLATE "C"
