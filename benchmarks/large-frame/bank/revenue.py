# %% right: a copy
def with_revenue(sales):
    sales = sales.copy()
    sales["revenue"] = sales["price"] * sales["units"]
    return sales


# %% right: eval
def with_revenue(sales):
    return sales.eval("revenue = price * units")


# %% wrong: rounded
def with_revenue(sales):
    return sales.assign(revenue=(sales["price"] * sales["units"]).round())
