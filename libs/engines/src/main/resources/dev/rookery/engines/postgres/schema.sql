-- Goes before each of the other queries: the schema, and those of its objects that no extension made.
WITH target AS (SELECT oid, nspname FROM pg_namespace WHERE nspname = ?),
members AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e'),
relations AS (
  SELECT c.*, c.oid::regclass::text AS name FROM pg_class c JOIN target t ON t.oid = c.relnamespace
  WHERE ('pg_class'::regclass, c.oid) NOT IN (TABLE members)),
types AS (
  SELECT y.*, format_type(y.oid, NULL) AS name FROM pg_type y JOIN target t ON t.oid = y.typnamespace
  WHERE ('pg_type'::regclass, y.oid) NOT IN (TABLE members)),
routines AS (
  SELECT p.* FROM pg_proc p JOIN target t ON t.oid = p.pronamespace
  WHERE NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid) = (p.tableoid, p.oid) AND deptype IN ('e', 'i')))
