base_view: daily_sales
label: Sales
