--- hive: multi insert from join
FROM raw.trips t JOIN raw.riders r ON t.rider_id = r.rider_id INSERT OVERWRITE TABLE fin.daily PARTITION (dt) SELECT driver_id, percentile_approx(fare, 0.5), dt GROUP BY driver_id, dt INSERT INTO fin.audit (new_value, id) SELECT DISTINCT city, t.rider_id WHERE tip > 0
--> fin.daily: driver_id = trips.driver_id; total = trips.fare; dt = trips.dt
--> fin.audit: new_value = riders.city; id = trips.rider_id

--- hive: serde ctas cube
CREATE TABLE fin.out ROW FORMAT SERDE 'a.B' WITH SERDEPROPERTIES ("sep" = ";") STORED AS INPUTFORMAT 'a.I' OUTPUTFORMAT 'a.O' LOCATION '/x' AS SELECT state, sort_array(collect_set(named_struct('d', dt, 'f', fare))) l FROM raw.trips GROUP BY state WITH CUBE
--> fin.out: state = trips.state; l = trips.dt trips.fare

--- hive: default names
INSERT INTO fin.audit SELECT `_c1`, x.`_c0`, dt FROM (SELECT sum(fare), max(tip), dt FROM raw.trips GROUP BY dt) x
--> fin.audit: id = trips.tip; old_value = trips.fare; new_value = trips.dt

--- hive: inline array
CREATE TABLE fin.out AS SELECT z.* FROM raw.trips LATERAL VIEW inline(array(struct('a', fare), struct(state, tip))) z AS k, v
--> fin.out: k = trips.state; v = trips.fare trips.tip

--- hive: stored by
CREATE TABLE fin.out PARTITIONED BY SPEC (month(ts)) STORED BY ICEBERG STORED AS PARQUET AS SELECT ts, reflect('a.B', 'c', body) r, sum(ping_id) OVER w s FROM raw.pings WINDOW w AS (ORDER BY ts ROWS 2 PRECEDING)
--> fin.out: ts = pings.ts; r = pings.body; s = pings.ping_id pings.ts

--- spark: zip explode
CREATE TABLE fin.out AS SELECT z.tags tag, z.stops.lat FROM (SELECT explode(arrays_zip(tags, stops)) z FROM raw.pings)
--> fin.out: tag = pings.tags; lat = pings.stops

--- spark: cte in subquery shadow
WITH a AS (SELECT fare x FROM raw.trips) INSERT INTO fin.audit SELECT x, (WITH a AS (SELECT rating x FROM raw.drivers) SELECT max(x) FROM a), timestampadd(DAY, x, current_timestamp()) FROM a
--> fin.audit: id = trips.fare; old_value = drivers.rating; new_value = trips.fare

--- spark: merge nested field
MERGE INTO raw.pings t USING raw.riders s ON ping_id = rider_id WHEN MATCHED THEN UPDATE SET t.device.os = s.city, tags = array_union(tags, array(name))
--> raw.pings: device = riders.city; tags = pings.tags riders.name

--- spark: pipes
CREATE TABLE fin.out AS FROM raw.trips |> WHERE tip > 0 |> SET fare = fare + tip |> AGGREGATE sum(fare) AS s GROUP BY dt
--> fin.out: dt = trips.dt; s = trips.fare trips.tip

--- spark: minus order
INSERT OVERWRITE TABLE fin.daily (SELECT driver_id, fare, dt FROM raw.trips) MINUS ALL (SELECT driver_id, rating, name FROM raw.drivers) DISTRIBUTE BY dt
--> fin.daily: driver_id = trips.driver_id; total = trips.fare; dt = trips.dt
--< drivers

--- databricks: identity ddl
CREATE OR REPLACE TABLE fin.out (k BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 1), n STRING NOT NULL MASK gov.m COMMENT 'x', CONSTRAINT pk PRIMARY KEY (k) RELY) USING DELTA WITH ROW FILTER gov.f ON (n); INSERT INTO fin.out (n) SELECT name FROM raw.riders; ALTER TABLE fin.out SET TAGS ('a' = 'b')
--> fin.out: n = riders.name

--- databricks: change feed
MERGE INTO fin.riders t USING (SELECT * FROM table_changes('raw.riders', 2) WHERE _change_type != 'update_preimage') s ON s.rider_id = t.rider_id WHEN MATCHED THEN UPDATE SET * EXCEPT (rider_id, email)
--> fin.riders: name = riders.name; city = riders.city

--- databricks: auto cdc
CREATE OR REFRESH STREAMING TABLE fin.out; CREATE FLOW f AS AUTO CDC INTO fin.out FROM stream(raw.drivers) KEYS (driver_id) APPLY AS DELETE WHEN rating = 0 SEQUENCE BY rating COLUMNS * EXCEPT (rating, boss_id) STORED AS SCD TYPE 2
--> fin.out: driver_id = drivers.driver_id; name = drivers.name

--- databricks: window time
CREATE VIEW fin.out AS SELECT w.end AS closed, n FROM (SELECT window(ts, '1 hour') AS w, approx_count_distinct(device.os) n FROM raw.pings GROUP BY 1)
--> fin.out: closed = pings.ts; n = pings.device

--- databricks: sql function
CREATE OR REPLACE FUNCTION fin.f(x DOUBLE) RETURNS DOUBLE RETURN x * 2; CREATE TABLE fin.out AS SELECT fin.f(x => fare) `my col`, `my col` + tip b FROM raw.trips
--> fin.out: my col = trips.fare; b = trips.fare trips.tip

--- postgres: partition of
CREATE TABLE fin.out PARTITION OF fin.daily FOR VALUES FROM ('a') TO (MAXVALUE); INSERT INTO fin.out SELECT driver_id, fare FROM raw.trips
--> fin.out: driver_id = trips.driver_id; total = trips.fare

--- postgres: update from values
UPDATE fin.riders AS f SET city = v.c || r.city, name = DEFAULT FROM (VALUES (1, 'a')) AS v (id, c) JOIN raw.riders r ON r.rider_id = v.id WHERE f.rider_id = v.id
--> fin.riders: city = riders.city

--- postgres: function returning
CREATE FUNCTION fin.f(OUT n bigint) AS $f$ BEGIN WITH m AS (INSERT INTO fin.daily SELECT driver_id, sum(fare), dt FROM raw.trips GROUP BY ROLLUP (1, 3) RETURNING 1) SELECT count(*) INTO n FROM m; PERFORM pg_notify('a', n::text); END $f$ LANGUAGE 'plpgsql' VOLATILE COST 100;
--> fin.daily: driver_id = trips.driver_id; total = trips.fare; dt = trips.dt

--- postgres: implied names
CREATE TABLE fin.out AS SELECT max(fare)::int, coalesce(min(tip), 0), CASE WHEN true THEN dt END, substring(state FROM '\d+') FROM raw.trips GROUP BY dt, state
--> fin.out: max = trips.fare; coalesce = trips.tip; case = trips.dt; substring = trips.state

--- postgres: multi unnest
INSERT INTO fin.audit SELECT n, a, b FROM raw.pings p LEFT JOIN LATERAL unnest(p.tags, regexp_split_to_array(body, E'\\s\'')) WITH ORDINALITY x(a, b, n) ON attrs ?| ARRAY['a'] AND body @> '{}'
--> fin.audit: id = pings.tags pings.body; old_value = pings.tags; new_value = pings.body

--- snowflake: match all rows
CREATE TABLE fin.out AS SELECT trip_id, low FROM raw.trips MATCH_RECOGNIZE (PARTITION BY dt ORDER BY started_at MEASURES MIN(fare) AS low, MATCH_NUMBER() AS n ALL ROWS PER MATCH OMIT EMPTY MATCHES PATTERN (^ a{2,} b*?) DEFINE a AS tip > LAG(tip))
--> fin.out: trip_id = trips.trip_id; low = trips.fare

--- snowflake: overwrite all
INSERT OVERWRITE ALL INTO fin.daily INTO fin.audit (new_value) VALUES (c) WITH q AS (SELECT driver_id a, fare b, dt c FROM raw.trips) SELECT * FROM q
--> fin.daily: driver_id = trips.driver_id; total = trips.fare; dt = trips.dt
--> fin.audit: new_value = trips.dt

--- snowflake: chained writes
CREATE TEMP TABLE w AS SELECT driver_id, rating FROM raw.drivers ->> SELECT * FROM w ->> SELECT dt, driver_id FROM raw.trips ->> INSERT INTO fin.daily SELECT a.driver_id, rating, dt FROM $2 a JOIN $1 b USING (driver_id)
--> fin.daily: driver_id = drivers.driver_id; total = drivers.rating; dt = trips.dt

--- snowflake: secure materialized
CREATE OR REPLACE SECURE MATERIALIZED VIEW fin.out COPY GRANTS (a, b) CLUSTER BY (a) AS SELECT GET_PATH(body, 'a')[ping_id]::string, REDUCE(tags, 0, (acc, x) -> acc + x + trip_id) FROM raw.pings
--> fin.out: a = pings.body pings.ping_id; b = pings.tags pings.trip_id

--- snowflake: clone at
CREATE OR REPLACE TEMPORARY TABLE w CLONE fin.daily AT (TIMESTAMP => DATEADD(hour, -1, CURRENT_TIMESTAMP())); ALTER TABLE w RENAME COLUMN total TO old; INSERT INTO fin.audit (old_value) SELECT old FROM w
--> fin.audit: old_value = fin.daily.total

--- bigquery: merge partitions
DECLARE ds ARRAY<DATE> DEFAULT (SELECT ARRAY_AGG(DISTINCT dt IGNORE NULLS) FROM raw.trips); MERGE `fin`.`daily` T USING (SELECT driver_id, SAFE_CAST(fare AS NUMERIC) total, dt FROM raw.trips) S ON FALSE WHEN NOT MATCHED BY SOURCE AND T.dt IN UNNEST(ds) THEN DELETE WHEN NOT MATCHED THEN INSERT (`dt`, `total`) VALUES (`dt`, `total`)
--> fin.daily: total = trips.fare; dt = trips.dt

--- bigquery: typed ctas
CREATE TABLE fin.out (id INT64 NOT NULL OPTIONS (description = 'k'), s STRUCT<a STRING, b ARRAY<INT64>>, PRIMARY KEY (id) NOT ENFORCED) DEFAULT COLLATE 'und:ci' PARTITION BY _PARTITIONDATE AS SELECT rider_id, (name, [joined_at]) FROM raw.riders
--> fin.out: id = riders.rider_id; s = riders.name riders.joined_at

--- bigquery: json array
CREATE VIEW fin.out AS SELECT JSON_VALUE(item, r'$.a') a, LAX_INT64(item.b[0]) b, EXISTS (SELECT 1 FROM UNNEST(tags) t WHERE t = body) e FROM raw.pings LEFT JOIN UNNEST(JSON_QUERY_ARRAY(body)) item
--> fin.out: a = pings.body; b = pings.body

--- bigquery: nested with
CREATE TABLE fin.out AS SELECT dt, WITH(s AS SUM(fare), WITH(n AS COUNTIF(tip > 0), s / n)) AS mean FROM raw.trips GROUP BY dt
--> fin.out: dt = trips.dt; mean = trips.fare trips.tip

--- bigquery: if else
IF EXISTS (SELECT 1 FROM raw.drivers) THEN INSERT INTO fin.audit (id) SELECT LAST_VALUE(fare IGNORE NULLS) OVER (w ROWS UNBOUNDED PRECEDING) FROM raw.trips WINDOW w AS (ORDER BY dt); ELSE TRUNCATE TABLE fin.daily; END IF;
--> fin.audit: id = trips.fare trips.dt
--> fin.daily
--< drivers

--- trino: merge case
MERGE INTO fin.daily d USING (SELECT * FROM (TABLE raw.trips) t (a, b, c, e, f, g, h, i)) s ON d.driver_id = s.c WHEN MATCHED THEN UPDATE SET total = IF(g = 'x', total, e) WHEN NOT MATCHED THEN INSERT (dt) VALUES (i)
--> fin.daily: total = trips.state fin.daily.total trips.fare; dt = trips.dt

--- trino: json table
CREATE TABLE fin.out AS SELECT j.* FROM raw.pings CROSS JOIN JSON_TABLE(body, 'strict $' COLUMNS (n FOR ORDINALITY, a varchar PATH 'lax $.a')) AS j
--> fin.out: n = pings.body; a = pings.body

--- trino: row cast
INSERT INTO fin.audit SELECT r.a, r.b, CAST(r AS JSON) FROM (SELECT CAST((fare, tip) AS ROW(a double, b double)) r FROM raw.trips)
--> fin.audit: id = trips.fare; old_value = trips.tip; new_value = trips.fare trips.tip

--- trino: values exists
CREATE OR REPLACE TABLE fin.out AS SELECT v.k, fare > ALL (SELECT rating FROM raw.drivers) top, "$path" f FROM raw.trips CROSS JOIN LATERAL (VALUES state, dt) v(k)
--> fin.out: k = trips.state trips.dt; top = trips.fare drivers.rating

--- trino: use and rename
USE fin; CREATE TABLE next WITH (bucketed_by = ARRAY['a'], bucket_count = 2) AS SELECT normalize(name, NFKC) a, position(city IN email) b FROM raw.riders; ALTER TABLE IF EXISTS next RENAME TO fin.out
--> fin.out: a = riders.name; b = riders.city riders.email

--- clickhouse: aggregating
CREATE MATERIALIZED VIEW fin.out ENGINE = AggregatingMergeTree ORDER BY k TTL k + toIntervalDay(1) SETTINGS allow_nullable_key = 1 AS SELECT toDate(ts) k, uniqExactIfState(trip_id, has(tags, 'a')) u, anyLast(attrs['x']) a FROM raw.pings GROUP BY ALL
--> fin.out: k = pings.ts; u = pings.trip_id pings.tags; a = pings.attrs

--- clickhouse: join kinds
INSERT INTO fin.audit SELECT r.name, fare, d.rating FROM raw.trips t ALL INNER JOIN raw.riders r USING (rider_id) LEFT ANY JOIN raw.drivers d ON t.driver_id = d.driver_id WHERE (dt, state) IN (('a', 'b')) SETTINGS join_use_nulls = 1
--> fin.audit: id = riders.name; old_value = trips.fare; new_value = drivers.rating

--- clickhouse: self alias
CREATE TABLE fin.out ENGINE = TinyLog AS SELECT fare * 2 AS fare, tip AS state, state || dt AS c, arrayMap((x, i) -> x * i, [fare], [rider_id]) m FROM raw.trips
--> fin.out: fare = trips.fare; state = trips.tip; c = trips.tip trips.dt; m = trips.fare trips.rider_id

--- clickhouse: staged partition
CREATE TABLE fin.w AS fin.daily ENGINE = MergeTree ORDER BY dt; INSERT INTO fin.w SELECT driver_id, fare, dt FROM raw.trips; ALTER TABLE fin.daily REPLACE PARTITION tuple() FROM fin.w; DROP TABLE fin.w
--> fin.daily: driver_id = trips.driver_id; total = trips.fare; dt = trips.dt

--- clickhouse: tuple element
CREATE VIEW fin.out AS WITH (fare, tip) AS pair SELECT pair.2 AS b, lagInFrame(dt) OVER (ORDER BY started_at) l FROM raw.trips UNION DISTINCT SELECT rating, name FROM raw.drivers FINAL
--> fin.out: b = trips.tip drivers.rating; l = trips.dt trips.started_at drivers.name

--- mysql: upsert source columns
INSERT INTO fin.riders (rider_id, name) SELECT r.rider_id, r.name FROM raw.riders r JOIN raw.trips t USING (rider_id) ON DUPLICATE KEY UPDATE fin.riders.city = t.state, email = IFNULL(VALUES(name), riders.email)
--> fin.riders: rider_id = riders.rider_id; name = riders.name; city = trips.state; email = riders.name fin.riders.email

--- mysql: ordered assignments
UPDATE fin.audit SET old_value = new_value, new_value = CONCAT(old_value, id) ORDER BY id DESC LIMIT 10
--> fin.audit: old_value = fin.audit.new_value; new_value = fin.audit.new_value fin.audit.id

--- mysql: partitioned ctas
CREATE TABLE IF NOT EXISTS fin.out ENGINE = InnoDB ROW_FORMAT = COMPRESSED COMMENT = 'x' PARTITION BY KEY (k) PARTITIONS 4 AS WITH RECURSIVE c AS (SELECT driver_id k, name n FROM raw.drivers UNION ALL SELECT k + 1, SUBSTRING_INDEX(n, ",", -1) FROM c) SELECT * FROM c
--> fin.out: k = drivers.driver_id; n = drivers.name

--- mysql: delete two
DELETE a, b FROM fin.riders a INNER JOIN fin.rider_totals b LEFT JOIN raw.riders r ON r.rider_id = a.rider_id WHERE a.rider_id = b.rider_id && r.name IS NULL
--> fin.riders
--> fin.rider_totals
--< riders

--- mysql: odd calls
INSERT fin.audit SELECT TRIM(LEADING '0' FROM state), DATE_ADD(started_at, INTERVAL tip + 1 MINUTE), INSERT(dt, 1, 2, CHAR(fare USING utf8)) FROM raw.trips IGNORE INDEX (PRIMARY) FOR SHARE NOWAIT
--> fin.audit: id = trips.state; old_value = trips.started_at trips.tip; new_value = trips.dt trips.fare

--- tsql: if else transaction
BEGIN TRAN t1
IF NOT EXISTS (SELECT * FROM fin.daily WITH (UPDLOCK, SERIALIZABLE)) INSERT fin.daily (total) SELECT SUM(fare) FROM raw.trips
ELSE UPDATE fin.daily SET total = (SELECT CASE WHEN COUNT(*) > 0 THEN MAX(tip) ELSE 0 END FROM raw.trips)
IF @@ERROR <> 0 BEGIN ROLLBACK TRAN t1 RETURN -1 END
COMMIT TRAN t1
--> fin.daily: total = trips.fare trips.tip
--< fin.daily

--- tsql: merge output
MERGE fin.riders AS t USING raw.riders s ON t.rider_id = s.rider_id WHEN NOT MATCHED THEN INSERT (name) VALUES (s.name COLLATE Latin1_General_CI_AS) OUTPUT $action, inserted.name, s.city INTO fin.audit (id, old_value, new_value);
--> fin.riders: name = riders.name
--> fin.audit: old_value = riders.name; new_value = riders.city

--- tsql: union into
SELECT IDENTITY(int, 1, 1) k, [full name] = name, DATEPART(isowk, joined_at) w INTO #a FROM raw.riders
SELECT [full name] n, w INTO fin.[out] FROM #a UNION SELECT name, $1.50 FROM raw.drivers ORDER BY 1 OFFSET 0 ROWS
--> fin.out: n = riders.name drivers.name; w = riders.joined_at

--- tsql: table variable join
CREATE PROCEDURE fin.p (@a AS int = 1) AS BEGIN DECLARE @t AS TABLE (k int, v decimal(9, 2) DEFAULT 0); INSERT @t (k) SELECT driver_id FROM raw.drivers; UPDATE @t SET v = fare FROM raw.trips WHERE [@t].k = trip_id; INSERT fin.daily (driver_id, total) SELECT t.* FROM @t t END
--> fin.daily: driver_id = drivers.driver_id; total = trips.fare

--- tsql: stuff for xml
INSERT fin.audit (id, new_value) SELECT d.driver_id, STUFF((SELECT ',' + t.state AS [text()] FROM raw.trips t WHERE t.driver_id = d.driver_id ORDER BY dt FOR XML PATH('')), 1, 1, '') FROM raw.drivers d TABLESAMPLE (10 ROWS) WITH (NOLOCK)
--> fin.audit: id = drivers.driver_id; new_value = trips.state

--- redshift: append staged
CREATE TABLE fin.w (LIKE fin.daily); INSERT INTO fin.w (total, dt) SELECT APPROXIMATE PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY fare), dt FROM raw.trips GROUP BY 2; ALTER TABLE fin.daily APPEND FROM fin.w FILLTARGET; DROP TABLE fin.w
--> fin.daily: total = trips.fare; dt = trips.dt

--- redshift: nested super
CREATE TABLE fin.out AS SELECT s.lat::float lat, x AS part FROM raw.pings AS p, p.stops AS s, s.lon AS x WHERE body SIMILAR TO '%a%'
--> fin.out: lat = pings.stops; part = pings.stops

--- redshift: unpivot
INSERT INTO fin.audit SELECT * FROM (SELECT trip_id, fare, tip FROM raw.trips) UNPIVOT INCLUDE NULLS (v FOR k IN (fare AS f, tip AS t))
--> fin.audit: id = trips.trip_id; new_value = trips.fare trips.tip

--- redshift: with update
WITH q AS (SELECT rider_id id, FIRST_VALUE(city) IGNORE NULLS OVER (ORDER BY joined_at ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) c FROM raw.riders) UPDATE fin.riders SET city = LEFT(c, 3) + name FROM q WHERE id = rider_id
--> fin.riders: city = riders.city riders.joined_at fin.riders.name

--- redshift: external ctas
CREATE EXTERNAL TABLE fin.out PARTITIONED BY (dt) STORED AS PARQUET LOCATION 's3://b/x/' TABLE PROPERTIES ('write.parallel' = 'off') AS SELECT fare, dt FROM raw.trips
--> fin.out: fare = trips.fare; dt = trips.dt

--- duckdb: unpivot columns
CREATE TABLE fin.out AS WITH u AS (UNPIVOT (SELECT dt, fare, tip FROM raw.trips) ON COLUMNS(* EXCLUDE dt)) SELECT dt, value FROM u
--> fin.out: dt = trips.dt; value = trips.fare trips.tip

--- duckdb: star like
INSERT INTO fin.audit SELECT * LIKE '%\_id' ESCAPE '\' FROM raw.trips
--> fin.audit
--< trips
--! unsupported

--- duckdb: struct literal
CREATE TABLE fin.out AS SELECT s.*, n FROM (SELECT {'a': fare, b: tip // 2} s, count() FILTER (state = 'x') OVER () n FROM raw.trips)
--> fin.out: a = trips.fare; b = trips.tip; n = trips.state

--- duckdb: prefix tables
CREATE VIEW fin.out AS SELECT DISTINCT ON (t.dt) who: r.name, t.* EXCLUDE (trip_id, rider_id, driver_id, state, started_at, dt) RENAME (tip AS extra) FROM t: raw.trips SEMI JOIN raw.drivers USING (driver_id) JOIN r: raw.riders USING (rider_id)
--> fin.out: who = riders.name; fare = trips.fare; extra = trips.tip
--< drivers

--- oracle: insert first
INSERT /*+ APPEND */ FIRST WHEN tip > 0 THEN INTO fin.daily VALUES (driver_id, fare + tip, TO_CHAR(SYSDATE, 'YYYY')) ELSE INTO fin.audit (id) VALUES (trip_id) SELECT * FROM raw.trips WHERE ROWNUM <= :n
--> fin.daily: driver_id = trips.driver_id; total = trips.fare trips.tip
--> fin.audit: id = trips.trip_id

--- oracle: recursive search
CREATE VIEW fin.out AS WITH c (id, p) AS (SELECT driver_id, name FROM raw.drivers UNION ALL SELECT d.driver_id, p || d.rating FROM c, raw.drivers d WHERE d.boss_id = c.id) SEARCH BREADTH FIRST BY id DESC, p SET o CYCLE id SET l TO 'Y' DEFAULT 'N' SELECT id, p FROM c
--> fin.out: id = drivers.driver_id; p = drivers.name drivers.rating

--- oracle: trigger
CREATE OR REPLACE TRIGGER t AFTER UPDATE OF city ON fin.riders REFERENCING NEW AS NEW OLD AS OLD FOR EACH ROW WHEN (NEW.city IS NOT NULL) BEGIN INSERT INTO fin.audit VALUES (:NEW.rider_id, :OLD.city, USER); END;
/
--> fin.audit: id = fin.riders.rider_id; old_value = fin.riders.city

--- oracle: exchange
CREATE TABLE fin.w NOLOGGING PARALLEL (DEGREE 4) AS SELECT driver_id, fare total, dt FROM raw.trips SUBPARTITION (s1); ALTER TABLE fin.daily EXCHANGE PARTITION p1 WITH TABLE fin.w INCLUDING INDEXES WITHOUT VALIDATION; DROP TABLE fin.w PURGE;
--> fin.daily: driver_id = trips.driver_id; total = trips.fare; dt = trips.dt
--< fin.daily

--- oracle: keep over
INSERT INTO fin.audit a (a.id, a.old_value) (SELECT MIN(fare) KEEP (DENSE_RANK FIRST ORDER BY dt NULLS LAST) OVER (PARTITION BY state), FROM_TZ(CAST(started_at AS TIMESTAMP), 'UTC') AT LOCAL FROM raw.trips)
--> fin.audit: id = trips.fare trips.dt trips.state; old_value = trips.started_at
