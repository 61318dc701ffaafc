import assert from "node:assert/strict";
import { test } from "node:test";
import { withTax } from "./index.js";

test("rounds to whole cents", () => {
	assert.equal(withTax(999, 0.1), 1099);
});
