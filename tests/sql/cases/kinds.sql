--- postgres: each kind of edge
CREATE TABLE dw.x AS SELECT (o.id) AS a, upper(status) AS b, sum(amt) AS c, CASE WHEN disc > 0 THEN name END AS d,
  max(qty) OVER (PARTITION BY city) AS e
FROM raw.orders o JOIN raw.custs c ON c.id = cust, raw.items WHERE email LIKE 'a%' GROUP BY sku ORDER BY ts
--> dw.x: a = orders.id:identity; b = orders.status:transformation; c = orders.amt:aggregation
--> dw.x: d = orders.disc:conditional custs.name:transformation; e = items.qty:aggregation custs.city:window
--| custs.id:join orders.cust:join custs.email:filter items.sku:group_by orders.ts:sort

--- postgres: the stronger kind wins along a path
CREATE TABLE dw.x AS WITH w AS (SELECT id, sum(amt * 2) s, rank() OVER (ORDER BY ts) r, CASE WHEN disc > 0 THEN disc END c FROM raw.orders)
SELECT id, s + 1 AS s, CASE WHEN r = 1 THEN 1 END AS r, max(c) AS c FROM w WHERE s > 0
--> dw.x: id = orders.id:identity; s = orders.amt:aggregation; r = orders.ts:window; c = orders.disc:conditional:aggregation
--| orders.amt:filter

--- snowflake: conditions in functions
INSERT INTO dw.three SELECT IFF(id > 0, amt, 0), DECODE(status, 'a', disc, cust), NVL2(ts, 1, 0) FROM raw.orders
--> dw.three: a = orders.id:conditional orders.amt:transformation; c = orders.ts:conditional
--> dw.three: b = orders.status:conditional orders.disc:transformation orders.cust:transformation

--- duckdb: EXCEPT filters, DISTINCT ON groups, and an unused CTE decides nothing
CREATE TABLE dw.x AS WITH unused AS (SELECT sku FROM raw.prods WHERE cost > 0)
(SELECT DISTINCT ON (city) id FROM raw.custs) EXCEPT SELECT boss FROM raw.emps
--> dw.x: id = custs.id:identity
--| custs.city:group_by emps.boss:filter
--< emps prods

--- hive: each branch of a multi-insert has its own filter
FROM raw.custs INSERT INTO dw.two SELECT id, name WHERE city = 'a' INSERT INTO dw.three SELECT 1, 2, 3
--> dw.two: a = custs.id; b = custs.name
--> dw.three
--| custs.city:filter
