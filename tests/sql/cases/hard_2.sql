--- hive: a union of subqueries into dynamic partitions, sorted
INSERT OVERWRITE TABLE dw.parts PARTITION (p, q)
SELECT * FROM (
  SELECT id, concat_ws(',', collect_set(status)) s, max(ts), 'o' FROM raw.orders GROUP BY id
  UNION ALL SELECT id, get_json_object(doc, '$.a'), NULL, dev.os FROM raw.events
) u CLUSTER BY id
--> dw.parts: a = orders.id events.id; b = orders.status events.doc; p = orders.ts; q = events.dev

--- hive: lateral views on both sides of a join
INSERT INTO dw.three SELECT t.tag, l.line.sku, p.title
FROM raw.events e LATERAL VIEW explode(e.tags) t AS tag LATERAL VIEW OUTER explode(lines) l AS line
LEFT JOIN raw.prods p ON p.sku = l.line.sku
--> dw.three: a = events.tags; b = events.lines; c = prods.title
--| prods.sku events.lines

--- hive: a temporary table hides a lasting one until it is dropped
USE raw;
CREATE TEMPORARY TABLE custs AS SELECT id, name FROM emps;
INSERT INTO dw.two SELECT * FROM custs;
DROP TABLE custs;
INSERT INTO dw.three SELECT id, name, city FROM custs;
--> dw.two: a = emps.id; b = emps.name
--> dw.three: a = custs.id; b = custs.name; c = custs.city

--- hive: no lateral alias, so the name is the outer column
CREATE TABLE dw.x AS SELECT disc AS amt, amt AS gross, named_struct('a', cust, 'b', ts) AS s FROM raw.orders ORDER BY amt
--> dw.x: amt = orders.disc; gross = orders.amt; s = orders.cust orders.ts
--| orders.disc

--- hive: MERGE with positional values, and an overwrite from itself
MERGE INTO dw.two AS t USING (SELECT sku, sum(qty) q FROM raw.items GROUP BY sku) AS s ON t.a = s.sku
WHEN MATCHED AND s.q > 0 THEN UPDATE SET b = s.q WHEN NOT MATCHED THEN INSERT VALUES (s.sku, NULL);
INSERT OVERWRITE TABLE dw.three SELECT b, a, c FROM dw.three;
--> dw.two: a = items.sku; b = items.qty
--> dw.three: a = dw.three.b; b = dw.three.a; c = dw.three.c

--- spark: a temporary view replaced by one over itself's source
CREATE TEMP VIEW v AS SELECT sku k, cost n FROM raw.prods;
INSERT INTO dw.two SELECT * FROM v;
CREATE OR REPLACE TEMP VIEW v AS SELECT name k, pay n FROM raw.emps;
INSERT INTO dw.three (c, a) SELECT * FROM v;
--> dw.two: a = prods.sku; b = prods.cost
--> dw.three: c = emps.name; a = emps.pay

--- spark: CTAS moves partition columns last
CREATE TABLE dw.x USING parquet PARTITIONED BY (city) AS SELECT city, id FROM raw.custs;
INSERT INTO dw.x SELECT pay, name FROM raw.emps;
--> dw.x: id = custs.id emps.pay; city = custs.city emps.name

--- spark: a pivot on two keys, then a filter on a pivoted column
INSERT INTO dw.two SELECT cust, big FROM (SELECT cust, status, disc, amt FROM raw.orders)
PIVOT (avg(amt) FOR (status, disc) IN (('a', 1) AS big, ('b', 2) AS small)) WHERE small > 0
--> dw.two: a = orders.cust; b = orders.amt orders.status orders.disc

--- spark: a CTE within a subquery hides the outer one
WITH c AS (SELECT id FROM raw.custs)
INSERT INTO dw.two SELECT c.id, (WITH c AS (SELECT pay AS id FROM raw.emps) SELECT max(id) FROM c) FROM c
--> dw.two: a = custs.id; b = emps.pay

--- spark: aggregates with FILTER, and struct(*)
CREATE TABLE dw.x AS SELECT to_json(struct(*)) j, count(*) FILTER (WHERE cost > 1) n, max_by(title, cost) m FROM raw.prods GROUP BY 1
--> dw.x: j = prods.sku prods.title prods.cost; n = prods.cost; m = prods.title prods.cost

--- databricks: a generator with QUALIFY, after USE CATALOG
USE SCHEMA raw;
CREATE OR REPLACE VIEW dw.x (k COMMENT 'c', v, i) TBLPROPERTIES ('a' = 'b') AS
SELECT key, value, id FROM events, LATERAL explode_outer(props) QUALIFY row_number() OVER (PARTITION BY id ORDER BY doc) = 1
--> dw.x: k = events.props; v = events.props; i = events.id
--| events.id events.doc

--- databricks: UPDATE and DELETE with subqueries
UPDATE dw.dim d SET d.city = (SELECT first(city) FROM raw.custs c WHERE c.id = d.id), name = initcap(name) WHERE email IS NULL;
DELETE FROM dw.two WHERE a IN (SELECT sku FROM raw.prods);
--> dw.dim: city = custs.city; name = dw.dim.name
--> dw.two
--< prods

--- postgres: INSERT RETURNING feeds a temporary table
CREATE TEMP TABLE log (k bigint, v text);
WITH new_rows AS (INSERT INTO dw.dim (name, id) SELECT name, id FROM raw.emps RETURNING *) INSERT INTO log SELECT id, name || city FROM new_rows;
INSERT INTO dw.two TABLE log;
--> dw.dim: name = emps.name; id = emps.id
--> dw.two: a = emps.id; b = emps.name

--- postgres: a lateral VALUES list, and a natural join
CREATE TABLE dw.x AS SELECT * FROM (SELECT region AS sku, q1, q2 FROM raw.wide) w NATURAL RIGHT JOIN raw.prods
CROSS JOIN LATERAL (VALUES (1, q1), (2, w.q2 + cost)) v (n, amount)
--> dw.x: sku = prods.sku; q1 = wide.q1; q2 = wide.q2; title = prods.title; cost = prods.cost; amount = wide.q1 wide.q2 prods.cost

--- postgres: names that differ only by case
CREATE TABLE dw.x AS SELECT "V" AS upper_one, V AS lower_one FROM (SELECT amt AS "V", disc AS v FROM raw.orders) t
--> dw.x: upper_one = orders.amt; lower_one = orders.disc

--- postgres: ORDER BY takes the alias, GROUP BY the column
CREATE TABLE dw.x AS SELECT max(disc) AS amt FROM raw.orders GROUP BY amt HAVING min(cust) > 0 ORDER BY amt
--> dw.x: amt = orders.disc
--| orders.amt:group_by orders.cust:filter orders.disc:sort

--- postgres: columns renamed and dropped after the table is filled
CREATE TABLE dw.x AS SELECT id, name, email FROM raw.custs;
ALTER TABLE dw.x RENAME COLUMN name TO label;
ALTER TABLE dw.x DROP COLUMN email, ADD COLUMN pay int NOT NULL DEFAULT 0;
INSERT INTO dw.x SELECT id, name, pay FROM raw.emps;
--> dw.x: id = custs.id emps.id; label = custs.name emps.name; pay = emps.pay

--- postgres: a join in parentheses with an alias, and IN as a value
INSERT INTO dw.three SELECT j.title, j.qty, j.sku IN (SELECT region FROM raw.wide WHERE q1 > 0)
FROM (raw.items JOIN raw.prods USING (sku)) AS j
--> dw.three: a = prods.title; b = items.qty; c = items.sku wide.region

--- postgres: a correlated subquery two levels down
INSERT INTO dw.two SELECT (SELECT (SELECT max(qty * amt) FROM raw.items WHERE oid = o.id) FROM raw.orders o WHERE cust = c.id LIMIT 1),
ARRAY(SELECT name FROM raw.emps ORDER BY pay) FROM raw.custs c
--> dw.two: a = items.qty orders.amt; b = emps.name
--< custs
--| items.oid orders.id orders.cust custs.id emps.pay

--- snowflake: a CTE chain with stars over FLATTEN, QUALIFY and RENAME
CREATE OR REPLACE TABLE dw.x AS
WITH f AS (SELECT e.id, t.value::string AS tag, t.index FROM raw.events e, LATERAL FLATTEN(e.tags) t),
g AS (SELECT * RENAME (tag AS label) FROM f QUALIFY RANK() OVER (ORDER BY index) = 1)
SELECT g.* EXCLUDE index, c.* ILIKE 'e%' FROM g JOIN raw.custs c USING (id)
--> dw.x: id = events.id; label = events.tags; email = custs.email

--- snowflake: UPDATE from two tables, and DELETE USING a subquery
UPDATE dw.dim SET dim.city = c.city, email = NVL2(e.boss, c.email, dim.email) FROM raw.custs c, raw.emps e WHERE c.id = dim.id AND e.id = c.id;
DELETE FROM dw.two USING (SELECT sku FROM raw.prods) p WHERE two.a = p.sku;
--> dw.dim: city = custs.city; email = emps.boss custs.email dw.dim.email
--> dw.two
--< prods

--- snowflake: a transient table that is dropped, read before and after a second insert
CREATE TRANSIENT TABLE dw.s AS SELECT sku a, title b FROM raw.prods;
INSERT INTO dw.two SELECT * FROM dw.s;
TRUNCATE TABLE IF EXISTS dw.s;
INSERT INTO dw.s SELECT name, city FROM raw.custs;
INSERT INTO dw.three SELECT *, 1 FROM dw.s;
DROP TABLE dw.s;
--> dw.two: a = prods.sku; b = prods.title
--> dw.three: a = custs.name; b = custs.city

--- snowflake: objects, higher-order functions and an ASOF join
INSERT INTO dw.three SELECT OBJECT_CONSTRUCT('k', o.amt, status, 1), TRANSFORM(e.lines, l OBJECT -> l:qty * o.disc), ARRAY_AGG(DISTINCT e.doc['a']) WITHIN GROUP (ORDER BY e.id) OVER ()
FROM raw.orders o ASOF JOIN raw.events e MATCH_CONDITION (o.id >= e.id)
--> dw.three: a = orders.amt orders.status; b = events.lines orders.disc; c = events.doc events.id

--- snowflake: recursion without the keyword, and a union by name
CREATE VIEW dw.x AS WITH t AS (SELECT id, name AS top FROM raw.emps UNION ALL SELECT e.boss, t.top FROM raw.emps e JOIN t ON t.id = e.id)
SELECT * FROM t UNION ALL BY NAME SELECT city AS top FROM raw.custs
--> dw.x: id = emps.id emps.boss; top = emps.name custs.city

--- bigquery: UNNEST within UNNEST, and a correlated array
INSERT INTO dw.three SELECT part, (SELECT SUM(qty) FROM UNNEST(e.lines) WHERE sku = part), d
FROM raw.events e, UNNEST(tags) tag, UNNEST(SPLIT(tag, '/')) part LEFT JOIN UNNEST(GENERATE_ARRAY(1, id)) d
--> dw.three: a = events.tags; b = events.lines; c = events.id

--- bigquery: MERGE from a union, with a struct field in the source
MERGE dw.two T USING (SELECT id, dev FROM raw.events UNION ALL SELECT id, dev FROM raw.events) S ON FALSE
WHEN NOT MATCHED BY TARGET THEN INSERT (b, a) VALUES (dev.os, S.id)
WHEN NOT MATCHED BY SOURCE AND a > '1' THEN UPDATE SET b = a
--> dw.two: b = events.dev dw.two.a; a = events.id

--- bigquery: a procedure with a temporary table and dynamic SQL
CREATE OR REPLACE PROCEDURE dw.p(IN status STRING, OUT n INT64) OPTIONS (strict_mode = FALSE)
BEGIN
  CREATE OR REPLACE TEMP TABLE t AS SELECT * EXCEPT (email) FROM raw.custs;
  EXECUTE IMMEDIATE FORMAT('DELETE FROM %s WHERE TRUE', status);
  INSERT INTO dw.three SELECT * REPLACE (CONCAT(name, status) AS city) FROM t;
END;
--> dw.three: a = custs.id; b = custs.name; c = custs.name
--! dynamic_sql@4

--- bigquery: PIVOT with numbers, then joined
CREATE TABLE dw.x AS SELECT p.sku, _1, _2 AS two, title FROM (SELECT sku, oid, qty FROM raw.items) PIVOT (SUM(qty) FOR oid IN (1, 2)) p
JOIN raw.prods USING (sku)
--> dw.x: sku = items.sku; _1 = items.qty items.oid; two = items.qty items.oid; title = prods.title

--- bigquery: a column called like a date part, and one like its table
CREATE TABLE dw.x AS WITH t AS (SELECT ts AS day, amt AS t, cust AS year FROM raw.orders)
SELECT DATE_TRUNC(day, YEAR) a, DATE_ADD(day, INTERVAL year DAY) b, t.t AS c, EXTRACT(DAY FROM day) d FROM t
--> dw.x: a = orders.ts; b = orders.ts orders.cust; c = orders.amt; d = orders.ts

--- trino: UNNEST of a zip, and a map lambda
CREATE TABLE dw.x AS SELECT u.n, transform_values(props, (k, id) -> concat(k, id, dev.os)) AS m, element_at(lines, 1).sku AS s
FROM raw.events LEFT JOIN UNNEST(sequence(1, cardinality(tags))) AS u (n) ON TRUE
--> dw.x: n = events.tags; m = events.props events.dev; s = events.lines

--- trino: MATCH_RECOGNIZE with all rows
CREATE TABLE dw.x AS SELECT sku, run, price FROM raw.items MATCH_RECOGNIZE (
PARTITION BY sku ORDER BY oid MEASURES RUNNING sum(a.qty) AS run ALL ROWS PER MATCH PATTERN (a+) DEFINE a AS price > 0) AS m
--> dw.x: sku = items.sku; run = items.qty; price = items.price

--- trino: made aside, then renamed into place
CREATE TABLE IF NOT EXISTS dw.two_tmp WITH (format = 'ORC') AS (SELECT name a, count_if(pay > boss) b FROM raw.emps GROUP BY CUBE (name)) WITH DATA;
DROP TABLE dw.two;
ALTER TABLE dw.two_tmp RENAME TO dw.two;
--> dw.two: a = emps.name; b = emps.pay emps.boss

--- trino: a table made with no data, then filled
CREATE TABLE dw.x AS SELECT sku, title FROM raw.prods WITH NO DATA;
INSERT INTO dw.x SELECT name, city FROM raw.custs;
--> dw.x: sku = custs.name; title = custs.city
--< prods

--- clickhouse: WITH expressions that use one another, in a subquery
INSERT INTO dw.two WITH amt - disc AS net, net * 2 AS gross SELECT * FROM (SELECT gross, toYYYYMM(ts) FROM raw.orders WHERE net > 0)
--> dw.two: a = orders.amt orders.disc; b = orders.ts
--| orders.amt orders.disc

--- clickhouse: a map in ARRAY JOIN, tuples and parametric functions
CREATE TABLE dw.x ENGINE = Log AS SELECT kv.1 AS k, topK(3)(dev.os) AS top, groupArrayIf(t, id > 0) AS g, windowFunnel(60)(id, doc = 1) AS f
FROM raw.events ARRAY JOIN props AS kv ARRAY JOIN tags AS t GROUP BY k
--> dw.x: k = events.props; top = events.dev; g = events.tags events.id; f = events.id events.doc

--- clickhouse: an aggregate named after its column
INSERT INTO dw.three SELECT sku, sum(qty) AS qty, max(price) / qty FROM raw.items GROUP BY sku HAVING qty > 1 FORMAT Native
--> dw.three: a = items.sku; b = items.qty; c = items.price items.qty

--- clickhouse: a temporary table, and a file read through a function
CREATE TEMPORARY TABLE t (k UInt64, v String DEFAULT 'x');
INSERT INTO t SELECT id, name FROM s3('https://b.s3.amazonaws.com/c.csv', 'key', 'secret', 'CSVWithNames');
INSERT INTO dw.two SELECT * FROM t;
--> dw.two: a = https://b.s3.amazonaws.com/c.csv.id; b = https://b.s3.amazonaws.com/c.csv.name

--- mysql: an upsert with a row alias, and assignments in order
INSERT INTO dw.two (a, b) VALUES ((SELECT MAX(sku) FROM raw.prods), 1) AS n ON DUPLICATE KEY UPDATE b = n.a;
UPDATE dw.three SET a = b, c = a ORDER BY c LIMIT 5;
--> dw.two: a = prods.sku; b = prods.sku
--> dw.three: a = dw.three.b; c = dw.three.b

--- mysql: a CTE before a joined UPDATE
WITH s AS (SELECT cust, SUM(amt) total FROM raw.orders GROUP BY cust)
UPDATE dw.dim d INNER JOIN s ON s.cust = d.id LEFT JOIN raw.custs c USING (id) SET d.name = CONCAT_WS(' ', c.name, total)
--> dw.dim: name = custs.name orders.amt

--- mysql: nested JSON_TABLE paths, and a window by name
CREATE TABLE dw.x AS SELECT j.n, j.part, SUM(e.id) OVER w AS run FROM raw.events e
JOIN JSON_TABLE(e.doc, '$[*]' COLUMNS (n FOR ORDINALITY, NESTED PATH '$.p[*]' COLUMNS (part TEXT PATH '$' DEFAULT '1' ON EMPTY))) j
WINDOW w AS (ORDER BY e.tags ROWS 2 PRECEDING)
--> dw.x: n = events.doc; part = events.doc; run = events.id events.tags

--- mysql: DELETE from two tables at once
DELETE d, t FROM dw.dim AS d INNER JOIN dw.two AS t ON t.a = d.name INNER JOIN raw.custs c ON c.id = d.id WHERE c.city = 'x' # old
--> dw.dim
--> dw.two
--< custs

--- mysql: a view over a parenthesized union
CREATE SQL SECURITY INVOKER VIEW dw.x AS (SELECT name `Full Name`, id DIV 2 half FROM raw.custs ORDER BY id LIMIT 1)
UNION DISTINCT (SELECT title, CONVERT(cost, SIGNED) FROM raw.prods) ORDER BY half
--> dw.x: full name = custs.name prods.title; half = custs.id prods.cost

--- tsql: DELETE with OUTPUT into a table variable
DECLARE @gone TABLE (a NVARCHAR(9), b NVARCHAR(9));
DELETE t OUTPUT deleted.a, p.title INTO @gone FROM dw.two AS t JOIN raw.prods p ON p.sku = t.b;
INSERT INTO dw.three (b, c) SELECT a, b FROM @gone;
--> dw.two
--> dw.three: b = dw.two.a; c = prods.title

--- tsql: UNPIVOT, then PIVOT
SELECT region, [q1] AS first_one INTO dw.x FROM (SELECT region, q1, q2 FROM raw.wide) s
UNPIVOT (v FOR k IN (q1, q2)) u PIVOT (MAX(v) FOR k IN ([q1], [q2])) p
--> dw.x: region = wide.region; first_one = wide.q1 wide.q2

--- tsql: duplicates deleted through a CTE, in batches
WITH d AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY a ORDER BY b) rn FROM dw.two) DELETE FROM d WHERE rn > 1
GO 2
CREATE VIEW dw.x (n, s) AS SELECT COUNT_BIG(id), STRING_AGG(name, ',') WITHIN GROUP (ORDER BY city) FROM raw.custs
GO
--> dw.two
--> dw.x: n = custs.id; s = custs.name custs.city

--- tsql: both branches of an IF fill one temporary table
CREATE TABLE #t (k INT NOT NULL PRIMARY KEY CLUSTERED, v VARCHAR(MAX) COLLATE DATABASE_DEFAULT NULL)
IF @full = 1
BEGIN
  TRUNCATE TABLE #t
  INSERT #t SELECT id, name FROM raw.custs
END
ELSE IF @full = 0 INSERT #t SELECT id, name FROM raw.emps
ALTER TABLE #t ADD w INT
UPDATE #t SET w = #t.k + o.amt FROM raw.orders o WHERE o.cust = #t.k
INSERT dw.three SELECT * FROM #t
--> dw.three: a = custs.id emps.id; b = custs.name emps.name; c = custs.id emps.id orders.amt

--- tsql: APPLY of an APPLY, with an alias by equals sign
INSERT INTO dw.two SELECT total = b.y, CHOOSE(o.cust, o.status, 'x') FROM raw.orders o
CROSS APPLY (VALUES (o.amt - o.disc)) a (x) OUTER APPLY (SELECT y = a.x * SUM(i.qty) FROM raw.items i WHERE i.oid = o.id) b
--> dw.two: a = orders.amt orders.disc items.qty; b = orders.cust orders.status

--- redshift: a deep copy that keeps the old table
CREATE TABLE dw.two_new (LIKE dw.two INCLUDING DEFAULTS);
INSERT INTO dw.two_new (SELECT sku, MEDIAN(price) FROM raw.items GROUP BY 1);
BEGIN;
ALTER TABLE dw.two RENAME TO two_old;
ALTER TABLE dw.two_new RENAME TO two;
DROP TABLE dw.two_old CASCADE;
END TRANSACTION;
--> dw.two: a = items.sku; b = items.price

--- redshift: PIVOT with an alias on the aggregate
CREATE TABLE dw.x AS SELECT * FROM (SELECT cust, status, amt FROM raw.orders) PIVOT (SUM(amt) AS total FOR status IN ('paid', 'open' AS due))
--> dw.x: cust = orders.cust; paid_total = orders.amt orders.status; due_total = orders.amt orders.status

--- redshift: a lateral alias in a window, beside one that a column hides
CREATE TEMP TABLE t (a ENCODE zstd, b, c) AS SELECT qty * price AS worth, RATIO_TO_REPORT(worth) OVER (PARTITION BY oid) AS qty, qty + 1 FROM raw.items;
INSERT INTO dw.three SELECT * FROM t;
--> dw.three: a = items.qty items.price; b = items.qty items.price items.oid; c = items.qty

--- redshift: a procedure that fills a table with an identity column
CREATE OR REPLACE PROCEDURE dw.p() AS $$
BEGIN
  DROP TABLE IF EXISTS dw.x;
  CREATE TABLE dw.x (k BIGINT IDENTITY(0, 1), v VARCHAR(9) ENCODE lzo SORTKEY) DISTSTYLE EVEN;
  INSERT INTO dw.x (v) SELECT TOP 5 JSON_EXTRACT_PATH_TEXT(doc, 'a') FROM raw.events;
END;
$$ LANGUAGE plpgsql;
--> dw.x: v = events.doc

--- duckdb: an implicit lateral subquery, and an ASOF join with USING
CREATE OR REPLACE TABLE dw.x AS SELECT id, twice, pay FROM raw.orders o ASOF JOIN raw.emps USING (id), (SELECT o.amt * 2 AS twice)
--> dw.x: id = orders.id; twice = orders.amt; pay = emps.pay

--- duckdb: PIVOT on two columns, with two aggregates
CREATE TABLE dw.x AS FROM (PIVOT raw.items ON sku IN ('a'), oid IN (1) USING sum(qty) AS q, max(price) AS p)
--> dw.x: a_1_q = items.sku items.oid items.qty; a_1_p = items.sku items.oid items.price

--- duckdb: COLUMNS in a filter and with a lambda, and a slice
CREATE TABLE dw.x AS SELECT COLUMNS(c -> c LIKE 'n%'), region[1:q1] AS r FROM raw.wide WHERE COLUMNS('^q') > 0
--> dw.x: n1 = wide.n1; n2 = wide.n2; r = wide.region wide.q1
--| wide.q1 wide.q2

--- duckdb: repeated names get a suffix
CREATE TABLE dw.x AS SELECT c.id, c.name, e.* FROM raw.custs c JOIN (SELECT id, name FROM raw.emps) e ON true
--> dw.x: id = custs.id; name = custs.name; id_1 = emps.id; name_1 = emps.name

--- duckdb: an upsert with a filter, from a macro
CREATE MACRO net(a, b) AS a - b;
INSERT INTO dw.two AS t SELECT id, net(amt, disc) FROM raw.orders ON CONFLICT (a) DO UPDATE SET b = b + excluded.b WHERE t.a > 0 RETURNING a;
--> dw.two: a = orders.id; b = orders.amt orders.disc dw.two.b

--- oracle: INSERT FIRST from a CTE, without column lists
INSERT FIRST WHEN n > 1 THEN INTO dw.two WHEN n > 0 THEN INTO dw.three VALUES (k, n, SYSDATE) ELSE INTO dw.dim (id) VALUES (n)
WITH s AS (SELECT sku k, SUM(qty) n FROM raw.items GROUP BY sku) SELECT * FROM s
--> dw.two: a = items.sku; b = items.qty
--> dw.three: a = items.sku; b = items.qty
--> dw.dim: id = items.qty

--- oracle: a block with declarations, a cursor and a handler
SET SERVEROUTPUT ON
DECLARE
  CURSOR c IS SELECT id FROM raw.emps;
  TYPE ids IS TABLE OF NUMBER INDEX BY PLS_INTEGER;
  v dw.dim.id%TYPE := 0;
BEGIN
  <<outer>>
  WHILE v < 3 LOOP
    DELETE FROM dw.two WHERE a = v;
    INSERT INTO dw.two SELECT name, CASE WHEN id = v THEN city END FROM raw.custs;
    v := v + 1;
  END LOOP outer;
EXCEPTION
  WHEN NO_DATA_FOUND THEN NULL;
  WHEN OTHERS THEN ROLLBACK; RAISE;
END;
/
--> dw.two: a = custs.name; b = custs.id custs.city
--< emps

--- oracle: KEEP as a window, and a split by CONNECT BY
CREATE TABLE dw.x AS SELECT MIN(pay) KEEP (DENSE_RANK LAST ORDER BY id) OVER (PARTITION BY boss) low,
  REGEXP_SUBSTR(name, '[^,]+', 1, LEVEL) piece, PRIOR pay above FROM raw.emps CONNECT BY NOCYCLE LEVEL <= 3
--> dw.x: low = emps.pay emps.id emps.boss; piece = emps.name; above = emps.pay

--- oracle: the current schema, and what a rollback undoes
ALTER SESSION SET CURRENT_SCHEMA = raw;
INSERT INTO dw.two SELECT sku, title FROM prods;
COMMIT;
INSERT INTO dw.three SELECT id, name, city FROM custs;
ROLLBACK;
UPDATE dw.dim d SET (d.name, d.city) = (SELECT JSON_VALUE(doc, '$.n' RETURNING VARCHAR2(9)), e.dev.os FROM events e WHERE e.id = d.id);
--> dw.two: a = prods.sku; b = prods.title
--> dw.dim: name = events.doc; city = events.dev

--- trino: unknown tables leave only what is certain
CREATE TABLE dw.x AS WITH u AS (SELECT * FROM ext.a) SELECT u.p, title, q, b.r + cost AS s FROM u JOIN ext.b ON true JOIN raw.prods ON true
--> dw.x: p = ext.a.p; title = prods.title; s = ext.b.r prods.cost
--! ambiguous_column

--- snowflake: a star over an unknown table, after known columns
INSERT INTO dw.three SELECT p.sku, u.* FROM raw.prods p, ext.u u;
INSERT INTO ext.target SELECT name FROM raw.custs;
--> dw.three: a = prods.sku
--> ext.target
--< ext.u custs
--! missing_schema@1 missing_schema@2
