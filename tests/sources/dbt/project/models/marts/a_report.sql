{{ config(materialized='table') }}
select * from {{ ref('daily') }} -- sorts before the model that it reads
