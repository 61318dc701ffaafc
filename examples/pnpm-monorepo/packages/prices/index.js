export const withTax = (cents, rate = 0.2) => Math.round(cents * (1 + rate));
