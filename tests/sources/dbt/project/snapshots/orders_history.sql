{% snapshot orders_history %}
{{ config(unique_key='id', strategy='timestamp', updated_at='changed_at') }}
select id, status, changed_at from {{ source('raw', 'orders') }}
{% endsnapshot %}
