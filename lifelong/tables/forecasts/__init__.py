"""Tables of observations and of experts' forecasts of them."""
