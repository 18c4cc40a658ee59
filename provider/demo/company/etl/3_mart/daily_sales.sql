CREATE TABLE IF NOT EXISTS mart.daily_sales (
    day DATE, country VARCHAR, category VARCHAR, orders BIGINT, revenue DOUBLE, cost DOUBLE
);

INSERT INTO mart.daily_sales
SELECT order_date, country, category, count(*), sum(revenue), sum(cost)
FROM core.sales
GROUP BY ALL;
