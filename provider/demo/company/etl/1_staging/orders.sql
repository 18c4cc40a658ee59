CREATE OR REPLACE TABLE staging.orders AS
SELECT id AS order_id,
       customer_id,
       product_id,
       amount_cents / 100.0 AS amount,
       discount_cents / 100.0 AS discount,
       CAST(created_at AS DATE) AS order_date
FROM raw.orders
WHERE status <> 'cancelled';
