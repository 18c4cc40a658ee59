select * from {{ source('raw', 'orders') }} where status <> 'secret-status'
