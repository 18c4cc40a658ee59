CREATE OR REPLACE TABLE staging.customers AS
SELECT id AS customer_id,
       lower(email) AS email,
       md5(email) AS email_hash,
       upper(country_code) AS country,
       signed_up_on
FROM raw.customers
WHERE NOT is_test;
