# Tasks that run in this order on one database. `stock` is how the provider's own column lineage compares.
tables: |
  CREATE SCHEMA mart;
  CREATE SCHEMA stg;
  CREATE TABLE orders (id int, customer_id int, amount int, status text);
  CREATE TABLE customers (cid int, name text, region text);
  CREATE TABLE copy (LIKE orders);
  CREATE TABLE regions (id int, region text);
  CREATE TABLE "Mixed" ("Id" int, "Total" int);
  CREATE TABLE mart.rev (order_id int, revenue int);
  CREATE TABLE mart.pair (id int, amount int);
  CREATE TABLE stg.orders (id int, amount int);
  CREATE TABLE stg.batch (n int, m int);
  CREATE TABLE stg.shifting (old int, a int, b int);
  CREATE TABLE stg.existing (y int, x int);
  CREATE TABLE stg.live (p int, q int);
  CREATE TABLE stg.obsolete (x int);
  CREATE VIEW paid AS SELECT id, amount FROM orders WHERE status = 'paid';

cases:
  qualified_join:
    sql: INSERT INTO regions SELECT o.id, c.region FROM orders o JOIN customers c ON c.cid = o.customer_id
    stock: right
    edges: &regions
      - public.orders.id > public.regions.id
      - public.customers.region > public.regions.region
      - public.orders.customer_id > public.regions
      - public.customers.cid > public.regions
  cte_chain:
    sql: >
      INSERT INTO mart.pair WITH a AS (SELECT id, amount FROM orders), b AS (SELECT id, amount FROM a)
      SELECT id, amount FROM b
    stock: right
    edges: &pair [public.orders.id > mart.pair.id, public.orders.amount > mart.pair.amount]
  create_as:
    sql: CREATE TABLE mart.totals AS SELECT status, sum(amount) AS total FROM orders GROUP BY status
    stock: right
    edges:
      - public.orders.status > mart.totals.status
      - public.orders.amount > mart.totals.total
      - public.orders.status > mart.totals
  quoted_names:
    sql: INSERT INTO "Mixed" SELECT id AS "Id", amount AS "Total" FROM orders
    stock: right
    edges: [public.orders.id > public.Mixed.Id, public.orders.amount > public.Mixed.Total]
  star:
    sql: INSERT INTO copy SELECT * FROM orders
    stock: none
    edges:
      - public.orders.id > public.copy.id
      - public.orders.customer_id > public.copy.customer_id
      - public.orders.amount > public.copy.amount
      - public.orders.status > public.copy.status
  by_position:
    sql: INSERT INTO mart.rev SELECT id, amount FROM orders
    stock: wrong
    edges: &rev [public.orders.id > mart.rev.order_id, public.orders.amount > mart.rev.revenue]
  column_list:
    sql: INSERT INTO mart.rev (order_id, revenue) SELECT id, amount FROM orders
    stock: wrong
    edges: *rev
  swapped:
    sql: INSERT INTO mart.pair SELECT amount, id FROM orders
    stock: wrong
    edges: [public.orders.amount > mart.pair.id, public.orders.id > mart.pair.amount]
  unqualified:
    sql: INSERT INTO regions SELECT id, region FROM orders JOIN customers ON cid = customer_id
    stock: wrong
    edges: *regions
  star_in_cte:
    sql: INSERT INTO mart.pair WITH a AS (SELECT * FROM orders) SELECT id, amount FROM a
    stock: wrong
    edges: *pair
  temporary_table:
    sql:
      - CREATE TEMP TABLE t AS SELECT id, amount FROM orders -- no semicolon
      - INSERT INTO mart.rev SELECT id AS order_id, amount AS revenue FROM t
    stock: wrong
    edges: *rev
  merge:
    sql: >
      MERGE INTO mart.rev r USING orders o ON r.order_id = o.id
      WHEN MATCHED THEN UPDATE SET revenue = o.amount WHEN NOT MATCHED THEN INSERT VALUES (o.id, o.amount)
    stock: none
    edges:
      - public.orders.id > mart.rev.order_id
      - public.orders.amount > mart.rev.revenue
      - &joined public.orders.id > mart.rev
      - &own mart.rev.order_id > mart.rev
  update_from:
    sql: UPDATE mart.rev r SET revenue = o.amount FROM orders o WHERE o.id = r.order_id
    stock: none
    edges: [public.orders.amount > mart.rev.revenue, *joined, *own]
  two_inserts:
    sql: INSERT INTO mart.pair SELECT id, amount FROM orders; INSERT INTO regions SELECT cid AS id, region FROM customers
    stock: wrong
    edges:
      - public.orders.id > mart.pair.id
      - public.orders.amount > mart.pair.amount
      - public.customers.cid > public.regions.id
      - public.customers.region > public.regions.region
  union:
    sql: INSERT INTO mart.pair SELECT id, amount FROM orders UNION ALL SELECT order_id, revenue FROM mart.rev
    stock: wrong
    edges:
      - public.orders.id > mart.pair.id
      - public.orders.amount > mart.pair.amount
      - mart.rev.order_id > mart.pair.id
      - mart.rev.revenue > mart.pair.amount
  upper_case:
    sql: INSERT INTO MART.PAIR SELECT ID, AMOUNT FROM PUBLIC.ORDERS
    stock: wrong
    edges: *pair
  search_path:
    sql: SET search_path TO stg; INSERT INTO mart.pair SELECT id, amount FROM orders
    stock: wrong
    edges: [stg.orders.id > mart.pair.id, stg.orders.amount > mart.pair.amount]
  view:
    sql: INSERT INTO mart.pair SELECT id, amount FROM paid
    stock: right
    edges: [public.paid.id > mart.pair.id, public.paid.amount > mart.pair.amount]
  do_block:
    sql: DO $$ BEGIN INSERT INTO mart.rev SELECT id, amount FROM orders; END $$
    stock: none
    edges: *rev
  dynamic_sql:
    sql: DO $$ BEGIN EXECUTE format('INSERT INTO %I SELECT * FROM orders', 'copy'); END $$
    stock: none
    problem: built at run time
  drop:
    sql: DROP TABLE stg.obsolete
    stock: none
    dropped: [stg.obsolete]
  failing:
    sql: INSERT INTO mart.pair SELECT id, amount FROM orders; SELECT 1 / 0
    stock: wrong
    fails: true

  # After these, the catalog no longer says what the statements saw.
  read_then_dropped:
    sql: INSERT INTO mart.pair SELECT * FROM stg.batch; DROP TABLE stg.batch
    stock: none
    edges: [stg.batch.n > mart.pair.id, stg.batch.m > mart.pair.amount]
    dropped: [stg.batch]
  written_then_altered:
    sql: INSERT INTO stg.shifting SELECT customer_id, id, amount FROM orders; ALTER TABLE stg.shifting ADD c int
    stock: wrong
    edges:
      - public.orders.customer_id > stg.shifting.old
      - public.orders.id > stg.shifting.a
      - public.orders.amount > stg.shifting.b
  created_if_absent:
    sql: CREATE TABLE IF NOT EXISTS stg.existing (x int, y int); INSERT INTO stg.existing SELECT id, amount FROM orders
    stock: wrong
    edges: [public.orders.id > stg.existing.y, public.orders.amount > stg.existing.x]
  built_and_renamed:
    sql: >
      CREATE TABLE stg.next (LIKE stg.live); INSERT INTO stg.next SELECT id, amount FROM orders;
      DROP TABLE stg.live; ALTER TABLE stg.next RENAME TO live
    stock: wrong
    edges: [public.orders.id > stg.live.p, public.orders.amount > stg.live.q]
