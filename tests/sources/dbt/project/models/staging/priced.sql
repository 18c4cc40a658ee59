{{ config(materialized='ephemeral') }}
select o.id, o.day, o.amount * r.rate as euros
from {{ ref('stg_orders') }} o
join {{ ref('rates') }} r on r.code = o.currency
