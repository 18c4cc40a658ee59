-- What the web shop and the help desk load each night. Rows come from arithmetic, so every demo has the same ones.
CREATE SCHEMA raw;
CREATE SCHEMA staging;
CREATE SCHEMA core;
CREATE SCHEMA mart;

CREATE TABLE raw.customers AS
SELECT n AS id,
       'customer' || n || '@example.com' AS email,
       ['nl', 'de', 'dk', 'fr', 'be'][n % 5 + 1] AS country_code,
       getvariable('today') - (30 + n % 700)::INTEGER AS signed_up_on,
       n % 97 = 0 AS is_test
FROM range(1, 601) AS numbers (n);

CREATE TABLE raw.products AS
SELECT n AS id,
       ['City', 'Cargo', 'Gravel', 'Folding'][n % 4 + 1] || ' ' || (100 + n) AS name,
       ['city', 'cargo', 'gravel', 'folding'][n % 4 + 1] AS category,
       24000 + n * 1500 AS cost_cents
FROM range(1, 25) AS numbers (n);

CREATE TABLE raw.orders AS
SELECT n AS id,
       n * 7 % 600 + 1 AS customer_id,
       n * 5 % 24 + 1 AS product_id,
       -- The planted fault: since today, the shop has been sending some refunds as negative orders.
       CASE WHEN n % 60 = 0 AND n % 7 = 0 THEN -1 ELSE 1 END * (45000 + n * 37 % 90000) AS amount_cents,
       CASE WHEN n % 11 = 0 THEN 5000 ELSE 0 END AS discount_cents,
       CASE WHEN n % 23 = 0 THEN 'cancelled' ELSE 'paid' END AS status,
       (getvariable('today') - (n % 60)::INTEGER)::TIMESTAMP AS created_at
FROM range(1, 4801) AS numbers (n);

CREATE TABLE raw.tickets AS
SELECT n AS id,
       n * 13 % 600 + 1 AS customer_id,
       ['delivery', 'repair', 'billing'][n % 3 + 1] AS topic,
       getvariable('today') - (n % 60)::INTEGER + INTERVAL 9 HOUR AS opened_at,
       getvariable('today') - (n % 60)::INTEGER + to_hours(10 + n % 40) AS solved_at
FROM range(1, 401) AS numbers (n);

COMMENT ON TABLE raw.orders IS 'One row for each order in the web shop.';
COMMENT ON COLUMN raw.orders.amount_cents IS 'List price in euro cents, before discounts.';
COMMENT ON TABLE raw.customers IS 'Accounts in the web shop.';
COMMENT ON TABLE raw.tickets IS 'Requests to the help desk.';
