{{ config(materialized='incremental', unique_key='day', alias='daily_sales', schema='marts', tags=['finance']) }}
select day, sum(euros) as revenue
from {{ ref('priced') }}
{% if is_incremental() %}
where day >= (select max(day) from {{ this }})
{% endif %}
group by day
