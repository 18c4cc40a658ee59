schema: mart
table_name: customer_value
label: Customer value
dimensions:
  email: {label: E-mail}
  last_order_on: {label: Last order}
  lifetime_value: {label: Lifetime value}
  tier:
    label: Tier
    sql: CASE WHEN ${lifetime_value} > 8000 THEN 'gold' ELSE 'regular' END
measures:
  count: {label: Customers, aggregate_type: count}
