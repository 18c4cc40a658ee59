base_view: customer_value
label: Customers
