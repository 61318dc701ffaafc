import { withTax } from "@shop/prices";

export const total = (items) =>
	withTax(items.reduce((sum, item) => sum + item.cents, 0));
