schema: mart
table_name: daily_sales
label: Daily sales
dimensions:
  day: {label: Day}
  country: {label: Country}
  category: {label: Category}
measures:
  total_revenue: {label: Revenue, sql: revenue, aggregate_type: sum, description: "After discounts, in euros."}
  total_cost: {label: Cost, sql: cost, aggregate_type: sum}
  order_count: {label: Orders, sql: orders, aggregate_type: sum}
  margin: {label: Margin, sql: "1 - ${total_cost} / ${total_revenue}"}
