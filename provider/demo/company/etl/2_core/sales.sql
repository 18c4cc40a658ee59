CREATE TEMPORARY TABLE priced AS
SELECT orders.*, products.category, products.cost_cents / 100.0 AS cost
FROM staging.orders
JOIN raw.products ON products.id = orders.product_id;

CREATE OR REPLACE TABLE core.sales AS
SELECT order_id, order_date, customer_id, country, category, amount - discount AS revenue, cost
FROM priced
JOIN staging.customers USING (customer_id);

DROP TABLE priced;
