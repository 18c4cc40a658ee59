CREATE OR REPLACE TABLE mart.customer_value AS
WITH spending AS (
    SELECT customer_id, sum(revenue) AS lifetime_value, max(order_date) AS last_order_on
    FROM core.sales
    GROUP BY customer_id
)
SELECT spending.*, email, email_hash
FROM spending
JOIN staging.customers USING (customer_id);
