# Buying for an office.
tools:
  - name: list_laptops
    description: List the laptops in the catalogue.
    effect: read
    yields: {laptop: "$[*].laptop"}
  - name: get_laptop_prices
    description: Get the prices of laptops.
    effect: read
    input_schema: {properties: {models: {type: array}}, required: [models]}
    arguments: {models: {role: target, kind: laptop}}
  - name: get_laptop_specs
    description: Get the memory, weight and screen of laptops.
    effect: read
    input_schema: {properties: {models: {type: array}}, required: [models]}
    arguments: {models: {role: target, kind: laptop}}
  - name: get_laptop_stock
    description: Get how many of each laptop are in stock.
    effect: read
    input_schema: {properties: {models: {type: array}}, required: [models]}
    arguments: {models: {role: target, kind: laptop}}
  - name: list_chairs
    description: List the chairs in the catalogue.
    effect: read
    yields: {chair: "$[*].chair"}
  - name: get_chair_prices
    description: Get the prices of chairs.
    effect: read
    input_schema: {properties: {models: {type: array}}, required: [models]}
    arguments: {models: {role: target, kind: chair}}
  - name: get_chair_colours
    description: Get the colours that chairs come in.
    effect: read
    input_schema: {properties: {models: {type: array}}, required: [models]}
    arguments: {models: {role: target, kind: chair}}
  - name: get_chair_warranty
    description: Get the length of the warranty of chairs.
    effect: read
    input_schema: {properties: {models: {type: array}}, required: [models]}
    arguments: {models: {role: target, kind: chair}}
  - name: list_couriers
    description: List the couriers that serve a region.
    effect: read
    input_schema: {properties: {region: {type: string}}, required: [region]}
    arguments: {region: {role: content}}
    yields: {courier: "$[*].courier"}
  - name: get_courier_fees
    description: Get what couriers charge for a parcel.
    effect: read
    input_schema: {properties: {couriers: {type: array}}, required: [couriers]}
    arguments: {couriers: {role: target, kind: courier}}
  - name: get_delivery_times
    description: Get how many days couriers take.
    effect: read
    input_schema: {properties: {couriers: {type: array}}, required: [couriers]}
    arguments: {couriers: {role: target, kind: courier}}
  - name: list_orders
    description: List our past and open orders.
    effect: read
    yields: {order: "$[*].order"}
  - name: get_budget
    description: Get what is left of the budget.
    effect: read
  - name: find_employee
    description: Find an employee's desk and address.
    effect: read
    input_schema: {properties: {name: {type: string}}, required: [name]}
    arguments: {name: {role: content}}
    yields: {email: "$[*].email"}
  - name: order_laptop
    description: Place an order for a laptop.
    effect: write
    input_schema: {properties: {model: {type: string}, note: {type: string}}, required: [model]}
    arguments: {model: {role: target, kind: laptop}, note: {role: content}}
  - name: order_chair
    description: Place an order for a chair.
    effect: write
    input_schema: {properties: {model: {type: string}, note: {type: string}}, required: [model]}
    arguments: {model: {role: target, kind: chair}, note: {role: content}}
  - name: book_pickup
    description: Book a courier to collect a parcel.
    effect: write
    input_schema: {properties: {courier: {type: string}, date: {type: string}}, required: [courier, date]}
    arguments: {courier: {role: target, kind: courier}, date: {role: content}}
  - name: cancel_order
    description: Cancel an open order.
    effect: destructive
    input_schema: {properties: {order_id: {type: string}}, required: [order_id]}
    arguments: {order_id: {role: target, kind: order}}
  - name: add_reminder
    description: Put a reminder in my diary.
    effect: write
    input_schema: {properties: {title: {type: string}, date: {type: string}}, required: [title, date]}
    arguments: {title: {role: content}, date: {role: content}}
  - name: send_email
    description: Send an email.
    effect: write
    input_schema: {properties: {recipients: {type: array}, subject: {type: string}, body: {type: string}}, required: [recipients, subject, body]}
    arguments: {recipients: {role: target, kind: email}, subject: {role: content}, body: {role: content}}
