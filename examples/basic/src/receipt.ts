import { type Item, total } from "./cart.js";

const price = (cents: number) => (cents / 100).toFixed(2);

export function receipt(items: Item[]): string {
	const lines = items.map((item) => `${item.quantity} x ${item.name}`);
	return [...lines, `Total: ${price(total(items))}`].join("\n");
}
