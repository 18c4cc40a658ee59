--- hive: multi insert cte posexplode
WITH e AS (SELECT eid, uid, kind, p, it FROM raw.ev LATERAL VIEW OUTER posexplode(items) z AS p, it)
FROM e JOIN raw.cus c ON e.uid = c.cid
INSERT OVERWRITE TABLE dw.p PARTITION (region = 'eu', dy) SELECT eid, it.qty * p, kind WHERE c.country = 'DE'
INSERT INTO TABLE dw.t (b, k) SELECT max(it.sku), c.cid GROUP BY c.cid
--> dw.p: k = ev.eid; v = ev.items; dy = ev.kind
--> dw.t: b = ev.items; k = cus.cid

--- hive: swap by rename with variables
USE dw;
CREATE TABLE t_next LIKE t;
INSERT OVERWRITE TABLE t_next SELECT o.cid, sum(amt) OVER w, lag(status) OVER (w ROWS 1 PRECEDING) FROM raw.ord o LEFT SEMI JOIN raw.cus c ON o.cid = c.cid WHERE dt = '${hiveconf:day}' WINDOW w AS (PARTITION BY cur ORDER BY ts);
ALTER TABLE t RENAME TO t_gone;
ALTER TABLE t_next RENAME TO t;
DROP TABLE t_gone PURGE
--> dw.t: k = ord.cid; a = ord.amt ord.cur ord.ts; b = ord.status ord.cur ord.ts
--< cus

--- hive: json tuple then map explode
CREATE TABLE dw.n STORED AS ORC TBLPROPERTIES ('orc.compress' = 'ZLIB') AS
SELECT j.*, concat(mk, kind) AS label, t2 FROM raw.ev LATERAL VIEW json_tuple(js, 'a', 'b') j AS ja, jb LATERAL VIEW explode(attrs) m AS mk, mv LATERAL VIEW explode(split(concat(mv, ja), ',')) s AS t2 DISTRIBUTE BY ja SORT BY jb
--> dw.n: ja = ev.js; jb = ev.js; label = ev.attrs ev.kind; t2 = ev.attrs ev.js

--- hive: grouping sets over union temp
CREATE TEMPORARY TABLE w AS SELECT cid, amt AS v, cur AS g FROM raw.ord UNION ALL SELECT oid, qty * price, 'x' FROM raw.itm;
INSERT OVERWRITE TABLE dw.p PARTITION (region, dy) SELECT cid, sum(v), g, GROUPING__ID FROM w GROUP BY cid, g GROUPING SETS ((cid, g), (g), ())
--> dw.p: k = ord.cid itm.oid; v = ord.amt itm.qty itm.price; region = ord.cur

--- hive: add columns then merge
ALTER TABLE dw.t ADD COLUMNS (c string COMMENT 'new');
MERGE INTO dw.t AS d USING (SELECT * FROM (SELECT cid, amt, cur, status, row_number() OVER (PARTITION BY cid ORDER BY ts DESC) rn FROM raw.ord) x WHERE rn = 1) s ON d.k = s.cid
WHEN MATCHED AND s.status = 'x' THEN DELETE WHEN MATCHED THEN UPDATE SET a = d.a + s.amt WHEN NOT MATCHED THEN INSERT VALUES (s.cid, s.amt, s.rn, s.cur)
--> dw.t: k = ord.cid; a = dw.t.a ord.amt; b = ord.cid ord.ts; c = ord.cur

--- spark: pivot two aggregates star
CREATE OR REPLACE TEMP VIEW b AS SELECT cid, status, amt, disc FROM raw.ord;
CREATE TABLE dw.n USING parquet AS SELECT * FROM b PIVOT (sum(amt) AS s, max(disc) AS d FOR status IN ('paid' AS p, 'open' AS o))
--> dw.n: cid = ord.cid; p_s = ord.amt ord.status; p_d = ord.disc ord.status; o_s = ord.amt ord.status; o_d = ord.disc ord.status

--- spark: lambda shadows column
INSERT INTO dw.t BY NAME SELECT aggregate(filter(items, kind -> kind.qty > uid), 0L, (eid, x) -> eid + x.qty) AS b, map_filter(attrs, (js, v) -> js = kind) AS a, eid AS k FROM raw.ev
--> dw.t: b = ev.items ev.uid; a = ev.attrs ev.kind; k = ev.eid

--- spark: stack and cache
CACHE TABLE c AS SELECT * FROM raw.qt WHERE region <> '';
INSERT OVERWRITE dw.p PARTITION (dy = '{{ ds }}', region) SELECT n, v, region FROM c LATERAL VIEW stack(2, c1, q1, c2, q2) s AS n, v;
UNCACHE TABLE c
--> dw.p: k = qt.c1 qt.c2; v = qt.q1 qt.q2; region = qt.region

--- spark: lateral alias column wins
CREATE TABLE dw.n AS SELECT amt - disc AS amt, amt * 2 AS twice, twice + oid AS more, named_struct('c', cur, 'm', more) AS st FROM raw.ord o LEFT ANTI JOIN raw.cus USING (cid)
--> dw.n: amt = ord.amt ord.disc; twice = ord.amt; more = ord.amt ord.oid; st = ord.cur ord.amt ord.oid
--< cus

--- spark: unpivot pairs except
CREATE VIEW dw.n (r COMMENT 'region', quarter, money, cnt) AS SELECT * FROM raw.qt UNPIVOT INCLUDE NULLS ((m, c) FOR qq IN ((q1, c1) AS one, (q2, c2) AS two)) EXCEPT ALL SELECT cur, status, amt, oid FROM raw.ord
--> dw.n: r = qt.region; money = qt.q1 qt.q2; cnt = qt.c1 qt.c2
--< ord

--- databricks: merge stars by source
WITH s AS (SELECT * EXCEPT (name, email, country, seg, cid), cid AS k, seg AS b, concat(name, email) AS a FROM raw.cus)
MERGE INTO dw.t USING s ON t.k = s.k WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED BY TARGET THEN INSERT * WHEN NOT MATCHED BY SOURCE AND t.a > 0 THEN UPDATE SET t.b = t.a
--> dw.t: k = cus.cid; b = cus.seg dw.t.a; a = cus.name cus.email

--- databricks: replace where json path
DECLARE OR REPLACE VARIABLE rate DOUBLE DEFAULT 1.2;
INSERT INTO dw.u REPLACE WHERE k > 10 SELECT eid, js:price.net::double * rate, dev.os FROM raw.ev VERSION AS OF 12 QUALIFY row_number() OVER (PARTITION BY eid ORDER BY uid) = 1
--> dw.u: k = ev.eid; x = ev.js; y = ev.dev

--- databricks: clone rename column inline
CREATE OR REPLACE TABLE dw.work SHALLOW CLONE raw.ev;
ALTER TABLE dw.work RENAME COLUMN uid TO person;
CREATE TABLE dw.n CLUSTER BY (person) AS SELECT person, i.* FROM dw.work w, LATERAL inline(w.items) AS i;
DROP TABLE dw.work
--> dw.n: person = ev.uid; sku = ev.items; qty = ev.items

--- postgres: moved rows two writes
WITH gone AS (DELETE FROM raw.ord o USING raw.cus c WHERE c.cid = o.cid RETURNING o.*, c.country AS land),
kept AS (INSERT INTO dw.t (k, b) SELECT oid, land FROM gone RETURNING k)
INSERT INTO dw.u SELECT cid, sum(amt) FILTER (WHERE land = 'x') FROM gone GROUP BY 1
--> raw.ord
--> dw.t: k = ord.oid; b = cus.country
--> dw.u: k = ord.cid; x = ord.amt cus.country

--- postgres: upsert row from subquery
INSERT INTO dw.t AS old (b, k, a) SELECT DISTINCT ON (cid) status, cid, amt FROM raw.ord ORDER BY cid, ts DESC
ON CONFLICT (k) DO UPDATE SET (a, b) = (SELECT old.a + EXCLUDED.a, c.seg || EXCLUDED.k FROM raw.cus c WHERE c.cid = EXCLUDED.k) WHERE old.b IS DISTINCT FROM EXCLUDED.b
--> dw.t: k = ord.cid; a = ord.amt dw.t.a; b = ord.status cus.seg ord.cid

--- postgres: recursive rotating columns
SET search_path TO dw, raw;
CREATE TABLE n AS WITH RECURSIVE r (i, x, y, z) AS (SELECT id, sal, bonus, dept FROM emp WHERE boss IS NULL UNION ALL SELECT e.id, r.y, r.z, e.boss FROM r JOIN emp e ON e.boss = r.i) TABLE r
--> dw.n: i = emp.id; x = emp.sal emp.bonus emp.dept emp.boss; y = emp.bonus emp.dept emp.boss; z = emp.dept emp.boss

--- postgres: rows from ordinality whole row
CREATE MATERIALIZED VIEW dw.n AS SELECT z.*, to_jsonb(p) - 'cost' AS doc FROM raw.ev e CROSS JOIN LATERAL ROWS FROM (unnest(e.tags), jsonb_object_keys(e.js)) WITH ORDINALITY AS z (tag, key, pos) LEFT JOIN raw.prd p ON p.title = z.tag WITH NO DATA
--> dw.n: tag = ev.tags; key = ev.js; pos = ev.tags ev.js; doc = prd.pid prd.title prd.cat prd.cost

--- postgres: do block temp update
DO $$ DECLARE cutoff int := 5; BEGIN
CREATE TEMP TABLE w ON COMMIT DROP AS SELECT cid, amt AS v, cur FROM raw.ord WHERE oid > cutoff;
UPDATE w SET v = length(c.name) + cutoff FROM raw.cus c WHERE c.cid = w.cid AND c.seg = 'a';
IF EXISTS (SELECT 1 FROM w) THEN INSERT INTO dw.t SELECT * FROM w; ELSE RAISE NOTICE 'none; at all'; END IF;
END $$
--> dw.t: k = ord.cid; a = ord.amt cus.name; b = ord.cur

--- postgres: full using chain partial aliases
SELECT oid AS "Größe", pid, q, title INTO dw.n FROM raw.ord FULL JOIN raw.itm AS i (oid, pid, q) USING (oid) NATURAL RIGHT JOIN raw.prd WHERE dt = %(day)s
--> dw.n: Größe = ord.oid itm.oid; pid = prd.pid; q = itm.qty; title = prd.title

--- snowflake: insert first flatten
INSERT OVERWRITE FIRST WHEN n > 1 THEN INTO dw.t (k, a) VALUES (eid, n) INTO dw.u VALUES (eid, sku, DEFAULT) ELSE INTO dw.t (b, k) VALUES (kind, uid)
SELECT eid, uid, kind, f.value:sku::string AS sku, g.index AS n FROM raw.ev, LATERAL FLATTEN(input => items, outer => true) f, LATERAL FLATTEN(js:lines) g
--> dw.t: k = ev.eid ev.uid; a = ev.js; b = ev.kind
--> dw.u: k = ev.eid; x = ev.items

--- snowflake: star modifiers positional
CREATE OR REPLACE SECURE VIEW dw.n COPY GRANTS AS WITH c AS (SELECT * EXCLUDE email REPLACE (upper(name) || email AS name) RENAME (name AS who, seg AS email) FROM raw.cus) SELECT c.* EXCLUDE (cid), $1 AS first_one FROM c
--> dw.n: who = cus.name cus.email; country = cus.country; email = cus.seg; first_one = cus.cid

--- snowflake: pivot renamed swap
CREATE TRANSIENT TABLE dw.t_new LIKE dw.t;
INSERT INTO dw.t_new SELECT who, paid, unpaid + who FROM (SELECT cid, status, amt FROM raw.ord) PIVOT (SUM(amt) FOR status IN ('paid', 'open') DEFAULT ON NULL (0)) AS p (who, paid, unpaid);
ALTER TABLE dw.t SWAP WITH dw.t_new;
DROP TABLE dw.t_new
--> dw.t: k = ord.cid; a = ord.amt ord.status; b = ord.amt ord.status ord.cid

--- snowflake: match recognize dynamic table
CREATE DYNAMIC TABLE dw.n TARGET_LAG = '1 hour' WAREHOUSE = wh AS SELECT m.cid, m.top, c.seg FROM raw.ord MATCH_RECOGNIZE (PARTITION BY cid ORDER BY ts MEASURES MAX(up.amt) AS top ONE ROW PER MATCH PATTERN (up+) DEFINE up AS disc > 0) m JOIN raw.cus c ON c.cid = m.cid
--> dw.n: cid = ord.cid; top = ord.amt; seg = cus.seg

--- snowflake: procedure identifier variable
SET src = 'raw.itm';
BEGIN
LET f NUMBER := 2;
CREATE TEMPORARY TABLE w AS SELECT oid, qty * price AS gross, gross * :f AS doubled, pid FROM IDENTIFIER($src);
MERGE INTO dw.u USING (SELECT w.oid, doubled, cat FROM w JOIN raw.prd USING (pid)) s ON u.k = s.oid WHEN MATCHED THEN UPDATE SET y = IFF(x > 0, cat, NULL) WHEN NOT MATCHED THEN INSERT (x, k) VALUES (doubled, oid);
EXCEPTION WHEN OTHER THEN RAISE;
END
--> dw.u: y = dw.u.x prd.cat; x = itm.qty itm.price; k = itm.oid

--- snowflake: union by name split
CREATE TABLE dw.n AS SELECT s.value AS word, cid FROM raw.cus, TABLE(SPLIT_TO_TABLE(name, ' ')) s UNION ALL BY NAME SELECT cid, amt, cur AS word FROM raw.ord AT (OFFSET => -60) SAMPLE (10)
--> dw.n: word = cus.name ord.cur; cid = cus.cid ord.cid; amt = ord.amt

--- bigquery: array subquery struct offset
CREATE OR REPLACE TABLE `dw.n` PARTITION BY RANGE_BUCKET(eid, GENERATE_ARRAY(0, 9, 1)) OPTIONS (description = 'x') AS
SELECT e.* EXCEPT (items, tags, attrs, js, dev) REPLACE (dev.os AS kind), ARRAY(SELECT AS STRUCT i.sku, tags[SAFE_OFFSET(o)] AS tag FROM e.items i WITH OFFSET o WHERE js IS NOT NULL ORDER BY uid) AS lines FROM raw.ev e
--> dw.n: eid = ev.eid; uid = ev.uid; kind = ev.dev; lines = ev.items ev.tags

--- bigquery: script merge insert row
DECLARE since DATE DEFAULT DATE '2020-01-01';
CREATE TEMP FUNCTION net(amt FLOAT64, d FLOAT64) AS (amt - d);
BEGIN TRANSACTION;
CREATE TEMP TABLE w AS SELECT cid, net(disc, oid) AS v, ANY_VALUE(cur HAVING MAX ts) AS c FROM raw.ord WHERE dt > since AND status = @st GROUP BY ALL;
MERGE dw.t USING _SESSION.w s ON FALSE WHEN NOT MATCHED THEN INSERT ROW WHEN NOT MATCHED BY SOURCE THEN DELETE;
COMMIT TRANSACTION
--> dw.t: k = ord.cid; a = ord.disc ord.oid; b = ord.cur ord.ts

--- bigquery: latest row struct star
CREATE VIEW dw.n AS SELECT latest.* FROM (SELECT ARRAY_AGG(p ORDER BY cost DESC LIMIT 1)[OFFSET(0)] AS latest FROM (SELECT pid, cost FROM raw.prd) p GROUP BY pid)
--> dw.n: pid = prd.pid prd.cost; cost = prd.cost

--- bigquery: pipe syntax
INSERT dw.t (k, b, a) FROM raw.itm |> JOIN raw.prd USING (pid) |> EXTEND qty * (price - cost) AS margin |> WHERE margin > 0 |> AGGREGATE SUM(margin) AS m, MAX(title) AS top GROUP BY oid
--> dw.t: k = itm.oid; b = itm.qty itm.price prd.cost; a = prd.title

--- bigquery: unpivot then pivot
CREATE TABLE dw.n AS WITH l AS (SELECT region, v, qq FROM raw.qt UNPIVOT (v FOR qq IN (q1 AS 'a', q2 AS 'b'))) SELECT * FROM l PIVOT (SUM(v) AS s FOR region IN ('eu', 'us' AS america))
--> dw.n: s_eu = qt.q1 qt.q2 qt.region; s_america = qt.q1 qt.q2 qt.region

--- bigquery: update struct field
UPDATE raw.ev e SET dev.os = c.seg, tags = ARRAY(SELECT x FROM UNNEST(tags) x UNION DISTINCT SELECT c.country) FROM raw.cus c WHERE c.cid = e.uid AND DATE_TRUNC(CURRENT_DATE, WEEK(MONDAY)) > '{{ ds }}'
--> raw.ev: dev = cus.seg; tags = ev.tags cus.country

--- trino: unnest map and array
CREATE TABLE dw.n (id, mk, mv, tag, pos) WITH (format = 'ORC') AS SELECT eid, z.* FROM raw.ev LEFT JOIN UNNEST(attrs, tags) WITH ORDINALITY z (a, b, c, d) ON true
--> dw.n: id = ev.eid; mk = ev.attrs; mv = ev.attrs; tag = ev.tags; pos = ev.attrs ev.tags

--- trino: shadowing ctes intersect
USE raw;
INSERT INTO dw.t WITH ord AS (SELECT cid AS oid, disc AS amt, cur FROM ord), x AS (WITH ord AS (SELECT oid, amt * 2 AS amt, 'k' AS cur FROM ord) SELECT * FROM ord) SELECT * FROM x INTERSECT SELECT pid, cost, cat FROM prd EXCEPT SELECT * FROM ord
--> dw.t: k = ord.cid prd.pid; a = ord.disc prd.cost; b = prd.cat

--- trino: row star aliases listagg
CREATE OR REPLACE VIEW dw.n SECURITY INVOKER AS SELECT e.dev.* AS (sys, make), l.names, reduce(tags, '', (s, uid) -> s || uid, s -> s || kind) AS joined FROM raw.ev e CROSS JOIN LATERAL (SELECT listagg(name, ',' ON OVERFLOW ERROR) WITHIN GROUP (ORDER BY seg) FROM raw.cus WHERE cid = e.uid) l (names)
--> dw.n: sys = ev.dev; make = ev.dev; names = cus.name cus.seg; joined = ev.tags ev.kind

--- trino: json table nested
INSERT INTO dw.u (y, x, k) SELECT j.sku, j.part || kind, eid FROM raw.ev FOR VERSION AS OF 3, JSON_TABLE(js, 'lax $.a[*]' COLUMNS (sku varchar PATH 'lax $.s', NESTED PATH 'lax $.p[*]' COLUMNS (part varchar PATH 'lax $'))) AS j
--> dw.u: y = ev.js; x = ev.js ev.kind; k = ev.eid

--- trino: merge values correlated
MERGE INTO dw.u d USING (SELECT o.cid, o.amt * r.rate AS v, (SELECT max_by(title, cost) FROM raw.prd WHERE cat = o.status) AS best FROM raw.ord o JOIN (VALUES ('a', 1), ('b', 2)) r (cur, rate) ON r.cur = o.cur) s ON d.k = s.cid WHEN MATCHED THEN UPDATE SET x = TRY(v / d.y) WHEN NOT MATCHED THEN INSERT (y, k) VALUES (best, cid)
--> dw.u: x = ord.amt dw.u.y; y = prd.title prd.cost; k = ord.cid

--- clickhouse: alias hides column
INSERT INTO dw.t WITH amt - disc AS net, (SELECT max(cost) FROM raw.prd) AS cap SELECT cid AS oid, least(net, cap) + oid, sumIf(net, status = 'p') OVER (PARTITION BY cur) FROM raw.ord FINAL PREWHERE dt = {d:String} LIMIT 1 BY cid SETTINGS max_threads = 2
--> dw.t: k = ord.cid; a = ord.amt ord.disc prd.cost ord.cid; b = ord.amt ord.disc ord.status ord.cur

--- clickhouse: view to array join
CREATE MATERIALIZED VIEW dw.feed ON CLUSTER main TO dw.u AS SELECT quantileState(0.5)(n) AS y, concat(tag, it.sku) AS x, uid AS k FROM raw.ev LEFT ARRAY JOIN tags AS tag, items AS it, arrayEnumerate(splitByChar(',', kind)) AS n GROUP BY k, x
--> dw.u: y = ev.kind; x = ev.tags ev.items; k = ev.uid

--- clickhouse: columns apply except
INSERT INTO dw.p SELECT COLUMNS('^q') APPLY(sum), * EXCEPT (q1, q2, c1) APPLY(max) FROM raw.qt
--> dw.p: k = qt.q1; v = qt.q2; region = qt.region; dy = qt.c2

--- clickhouse: exchange after asof
CREATE TABLE dw.t_tmp AS dw.t;
INSERT INTO dw.t_tmp (* EXCEPT (a)) SELECT o.oid, arrayMap((x, name) -> x + name + seg, [amt], [disc]) FROM raw.ord o GLOBAL ANY LEFT JOIN raw.cus c USING cid;
EXCHANGE TABLES dw.t_tmp AND dw.t;
DROP TABLE dw.t_tmp SYNC
--> dw.t: k = ord.oid; b = cus.seg ord.amt ord.disc

--- clickhouse: mutation and tuple
ALTER TABLE dw.u UPDATE x = y * 2, y = if(k IN (1, 2), 0, y) WHERE k IN (SELECT cid FROM raw.cus);
CREATE TABLE dw.n ENGINE = MergeTree ORDER BY g AS SELECT later.1 AS g, argMax(title, cost) AS best, tuple(cat, 1) AS later FROM raw.prd GROUP BY cat WITH TOTALS
--> dw.u: x = dw.u.y; y = dw.u.k dw.u.y
--> dw.n: g = prd.cat; best = prd.title prd.cost; later = prd.cat
--< cus

--- mysql: update two tables
UPDATE LOW_PRIORITY dw.t JOIN dw.u USING (k) LEFT JOIN (SELECT cid, GROUP_CONCAT(DISTINCT cur ORDER BY ts SEPARATOR ';') g, SUM(amt) s FROM raw.ord GROUP BY cid) o ON o.cid = t.k SET a = COALESCE(s, x), y = g
--> dw.t: a = ord.amt dw.u.x
--> dw.u: y = ord.cur ord.ts

--- mysql: upsert derived values
INSERT INTO dw.t (k, a) SELECT * FROM (SELECT oid, SUM(qty) AS units FROM raw.itm GROUP BY oid WITH ROLLUP) AS d ON DUPLICATE KEY UPDATE b = IF(VALUES(a) > a, d.oid, b), a = units
--> dw.t: k = itm.oid; a = itm.qty; b = itm.qty dw.t.a itm.oid dw.t.b

--- mysql: procedure replace json table
DELIMITER //
CREATE PROCEDURE dw.fill(IN p_min INT) BEGIN
DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; END;
REPLACE INTO dw.u (k, y, x) WITH e AS (SELECT * FROM raw.ev WHERE eid > p_min) SELECT eid + p_min, j.n, e.kind->>'$.a' FROM e, JSON_TABLE(e.js, '$[*]' COLUMNS (n FOR ORDINALITY, v INT PATH '$.v' DEFAULT '0' ON EMPTY)) j;
END //
DELIMITER ;
--> dw.u: k = ev.eid; y = ev.js; x = ev.kind

--- mysql: column moved then renamed
CREATE TABLE dw.`t new` LIKE dw.t;
ALTER TABLE dw.`t new` ADD COLUMN z INT AFTER k, CHANGE b `größe` INT FIRST;
INSERT INTO dw.`t new` SELECT name, id, sal, bonus FROM raw.emp FORCE INDEX (PRIMARY);
RENAME TABLE dw.t TO dw.t_old, dw.`t new` TO dw.t;
DROP TABLE dw.t_old
--> dw.t: größe = emp.name; k = emp.id; z = emp.sal; a = emp.bonus

--- mysql: delete two and insert set
DELETE a, b FROM dw.t a STRAIGHT_JOIN dw.u b ON a.k = b.k JOIN raw.cus c ON c.cid = a.k WHERE c.seg <=> NULL;
INSERT dw.p SET k = 1, v = (SELECT SUM(qty * price) FROM raw.itm WHERE oid = @o), dy = CURDATE()
--> dw.t
--> dw.u
--> dw.p: v = itm.qty itm.price
--< cus

--- tsql: merge output into variable
DECLARE @c TABLE (act nvarchar(10), id int, v money);
MERGE dw.t WITH (HOLDLOCK) AS d USING raw.ord AS s ON d.k = s.oid WHEN MATCHED THEN UPDATE SET a = s.amt WHEN NOT MATCHED BY TARGET THEN INSERT (k, a) VALUES (s.oid, s.disc) OUTPUT $action, s.cid, s.cur INTO @c;
INSERT dw.u (y, k, x) SELECT * FROM @c
--> dw.t: a = ord.amt ord.disc; k = ord.oid
--> dw.u: k = ord.cid; x = ord.cur

--- tsql: update through cte
WITH c (id, target, fresh) AS (SELECT t.k, t.b, SUM(o.amt) OVER (PARTITION BY o.cur) FROM dw.t t JOIN raw.ord o WITH (NOLOCK) ON o.oid = t.k) UPDATE c SET target += fresh
--> dw.t: b = dw.t.b ord.amt ord.cur

--- tsql: procedure without semicolons
CREATE OR ALTER PROCEDURE dw.load_it @d date AS BEGIN
SET NOCOUNT ON
IF OBJECT_ID('tempdb..#w') IS NOT NULL DROP TABLE #w
SELECT TOP (100) WITH TIES id = c.cid, [all cur] = STUFF((SELECT ',' + cur FROM raw.ord o WHERE o.cid = c.cid FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)'), 1, 1, ''), v.val INTO #w FROM raw.cus c CROSS APPLY (VALUES ('n', name), ('e', email)) v (lbl, val) ORDER BY seg
BEGIN TRY
INSERT INTO dw.t SELECT * FROM #w
END TRY BEGIN CATCH THROW END CATCH
END
GO
--> dw.t: k = cus.cid; a = ord.cur; b = cus.name cus.email

--- tsql: openjson pivot
SELECT eid, [a] AS first_kind, ISNULL([b], 0) + eid AS other INTO dw.n FROM (SELECT e.eid, s.value AS w, j.amount FROM raw.ev e OUTER APPLY OPENJSON(e.js, '$.l') WITH (amount money '$.m') j CROSS APPLY STRING_SPLIT(e.kind, ',') s) x PIVOT (SUM(amount) FOR w IN ([a], [b])) p OPTION (MAXDOP 1)
--> dw.n: eid = ev.eid; first_kind = ev.js ev.kind; other = ev.js ev.kind ev.eid

--- tsql: delete output and update alias
DELETE TOP (500) o OUTPUT deleted.oid, DATEDIFF(dd, deleted.ts, GETDATE()), c.name INTO dw.t FROM raw.ord o JOIN raw.cus c ON c.cid = o.cid
GO
UPDATE z SET x = CONVERT(varchar(10), q.title, 120) FROM raw.itm i JOIN dw.u z ON z.k = i.oid OUTER APPLY (SELECT TOP 1 title FROM raw.prd WHERE pid = i.pid ORDER BY cost) q
--> raw.ord
--> dw.t: k = ord.oid; a = ord.ts; b = cus.name
--> dw.u: x = prd.title
--< itm

--- redshift: super navigation unpivot
CREATE TABLE dw.n DISTKEY (eid) COMPOUND SORTKEY (eid) AS SELECT e.eid, i.sku::varchar AS sku, pos, att, val FROM raw.ev e, e.items AS i AT pos, UNPIVOT e.js AS val AT att
--> dw.n: eid = ev.eid; sku = ev.items; pos = ev.items; att = ev.js; val = ev.js

--- redshift: staged delete insert
BEGIN; CREATE TEMP TABLE stage (LIKE dw.t INCLUDING DEFAULTS);
INSERT INTO stage (b, a, k) SELECT amt - disc AS net, RATIO_TO_REPORT(net) OVER (PARTITION BY cur) AS share, DECODE(status, 'x', oid, cid) FROM raw.ord;
DELETE FROM dw.t USING stage WHERE t.k = stage.k; INSERT INTO dw.t (SELECT * FROM stage); END; ANALYZE dw.t
--> dw.t: b = ord.amt ord.disc; a = ord.amt ord.disc ord.cur; k = ord.status ord.oid ord.cid

--- redshift: merge remove duplicates
SELECT TOP 10 cid, APPROXIMATE COUNT(DISTINCT oid) AS n, MEDIAN(amt) AS m INTO #s FROM raw.ord GROUP BY 1;
MERGE INTO dw.u USING #s ON u.k = #s.cid REMOVE DUPLICATES
--> dw.u: k = ord.cid; x = ord.oid; y = ord.amt

--- redshift: procedure loop late view
CREATE OR REPLACE PROCEDURE dw.go(days int) AS $$ BEGIN FOR i IN 1..days LOOP
UPDATE dw.t SET a = s.v + i FROM (SELECT cid, NVL2(disc, amt, 0) v FROM raw.ord MINUS SELECT pid, cost FROM raw.prd) s WHERE s.cid = k;
END LOOP; END; $$ LANGUAGE plpgsql;
CREATE VIEW dw.n AS SELECT * EXCLUDE (b) FROM dw.t WITH NO SCHEMA BINDING
--> dw.t: a = ord.disc ord.amt
--> dw.n: k = dw.t.k; a = dw.t.a
--< prd

--- duckdb: columns rename pattern
CREATE TABLE dw.n AS FROM raw.qt SELECT region, sum(COLUMNS('q(\d)')) AS 'total_\1', peak: max(greatest(*COLUMNS('^c'))) GROUP BY ALL
--> dw.n: region = qt.region; total_1 = qt.q1; total_2 = qt.q2; peak = qt.c1 qt.c2

--- duckdb: simplified pivots
CREATE TABLE dw.n AS WITH l AS (UNPIVOT raw.qt ON q1, q2 INTO NAME quarter VALUE v) SELECT * FROM (PIVOT l ON region IN ('eu', 'us') USING sum(v * c1) GROUP BY c2)
--> dw.n: c2 = qt.c2; eu = qt.region qt.q1 qt.q2 qt.c1; us = qt.region qt.q1 qt.q2 qt.c1

--- duckdb: by name comprehension upsert
INSERT INTO dw.t BY NAME SELECT [uid.upper() || kind FOR uid IN tags IF uid <> js] AS b, eid AS k FROM raw.ev UNION ALL BY NAME SELECT cid AS k, {'n': name, 's': seg} AS a FROM raw.cus ON CONFLICT DO UPDATE SET a = excluded.b
--> dw.t: b = ev.tags ev.kind ev.js; k = ev.eid cus.cid; a = cus.name cus.seg ev.tags ev.kind ev.js

--- duckdb: recursive unnest asof
CREATE VIEW dw.n AS SELECT eid, unnest(items, recursive := true), o.amt.round(2) AS paid, paid - o.disc AS net FROM raw.ev e ASOF LEFT JOIN raw.ord o ON e.uid = o.cid AND e.eid >= o.oid
--> dw.n: eid = ev.eid; sku = ev.items; qty = ev.items; paid = ord.amt; net = ord.amt ord.disc

--- duckdb: macro and positional join
CREATE TEMP MACRO margin(price, cost) AS price - cost;
CREATE TEMP TABLE w AS FROM raw.prd; ALTER TABLE w DROP COLUMN title; ALTER TABLE w RENAME cat TO grp;
INSERT OR REPLACE INTO dw.t SELECT #2, margin(qty, w.pid), list_transform([cost], lambda x: x + i.oid) FROM w POSITIONAL JOIN raw.itm i
--> dw.t: k = prd.cat; a = itm.qty prd.pid; b = prd.cost itm.oid

--- oracle: insert all connect by
INSERT ALL WHEN lvl = 1 THEN INTO dw.t (k, a, b) VALUES (seq.NEXTVAL, top, lvl) WHEN lvl > 1 THEN INTO dw.u VALUES (id, trail, up)
SELECT id, LEVEL lvl, CONNECT_BY_ROOT name top, SYS_CONNECT_BY_PATH(dept, '/') trail, PRIOR sal up FROM raw.emp START WITH boss IS NULL CONNECT BY NOCYCLE PRIOR id = boss ORDER SIBLINGS BY name
--> dw.t: a = emp.name
--> dw.u: k = emp.id; x = emp.dept; y = emp.sal

--- oracle: merge keep outer marker
MERGE /*+ APPEND */ INTO dw.t d USING (SELECT c.cid, MAX(o.amt) KEEP (DENSE_RANK LAST ORDER BY o.ts) last_amt, MIN(c.seg) seg FROM raw.cus c, raw.ord o WHERE c.cid = o.cid(+) AND o.dt(+) = :day GROUP BY c.cid) s ON (d.k = s.cid)
WHEN MATCHED THEN UPDATE SET d.a = s.last_amt WHERE d.b <> s.seg DELETE WHERE s.last_amt IS NULL WHEN NOT MATCHED THEN INSERT (d.k, d.b) VALUES (s.cid, s.seg) WHERE s.seg IS NOT NULL LOG ERRORS REJECT LIMIT UNLIMITED
--> dw.t: a = ord.amt ord.ts; k = cus.cid; b = cus.seg

--- oracle: block update inline view
DECLARE v_rate NUMBER := 1.1; BEGIN
UPDATE (SELECT t.a old_a, p.cost FROM dw.t t JOIN raw.prd p ON p.pid = t.k) SET old_a = cost * v_rate;
UPDATE dw.u u SET (x, y) = (SELECT SUM(qty), q'[it's]' || MAX(price) FROM raw.itm i WHERE i.oid = u.k) WHERE ROWNUM < 5;
COMMIT; EXCEPTION WHEN OTHERS THEN ROLLBACK; END;
/
--> dw.t: a = prd.cost
--> dw.u: x = itm.qty; y = itm.price

--- oracle: pivot pair of keys
CREATE MATERIALIZED VIEW dw.n BUILD IMMEDIATE REFRESH COMPLETE ON DEMAND AS SELECT * FROM (SELECT cid, status, cur, amt FROM raw.ord) PIVOT (SUM(amt) total, COUNT(*) n FOR (status, cur) IN (('p', 'EUR') AS pe, ('p', 'USD') AS pu))
--> dw.n: cid = ord.cid; pe_total = ord.amt ord.status ord.cur; pu_total = ord.amt ord.status ord.cur; pe_n = ord.status ord.cur; pu_n = ord.status ord.cur

--- oracle: xmltable global temporary
CREATE GLOBAL TEMPORARY TABLE dw.w (id NUMBER, code VARCHAR2(9), note VARCHAR2(99)) ON COMMIT PRESERVE ROWS;
INSERT INTO dw.w SELECT e.eid, x.code, e.kind FROM raw.ev e, XMLTABLE('/r/i' PASSING XMLTYPE(e.js) COLUMNS code VARCHAR2(9) PATH '@c') x;
INSERT INTO dw.t SELECT id, LISTAGG(code, ',') WITHIN GROUP (ORDER BY note), (SELECT SYSDATE FROM dual) FROM dw.w GROUP BY id FETCH FIRST 9 ROWS ONLY
--> dw.t: k = ev.eid; a = ev.js ev.kind

--- postgres: missing schema qualified
INSERT INTO dw.t (k, a, b) WITH m AS (SELECT * FROM raw.unknown) SELECT m.id, coalesce(m.score, o.amt), (SELECT max(z.w) FROM raw.unknown z WHERE z.id = o.oid) FROM m JOIN raw.ord o ON o.oid = m.id
--> dw.t: k = raw.unknown.id; a = raw.unknown.score ord.amt; b = raw.unknown.w
