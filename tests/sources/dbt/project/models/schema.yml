groups:
  - name: finance
    owner: {name: Finance team}

sources:
  - name: raw
    tables:
      - name: orders
        description: Orders as the shop sends them
        config:
          meta: {owner: Shop team}

models:
  - name: daily
    description: Revenue by day
    config: {group: finance, access: public}
    columns:
      - name: Revenue
        description: In euros
        config: {tags: [money]}
        data_tests: [not_null]
