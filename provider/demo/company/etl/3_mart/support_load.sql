CREATE OR REPLACE TABLE mart.support_load AS
SELECT topic, country, count(ticket_id) AS tickets, avg(hours_to_solve) AS hours_to_solve
FROM staging.tickets
JOIN staging.customers USING (customer_id)
GROUP BY topic, country;
