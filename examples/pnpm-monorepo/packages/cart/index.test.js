import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "./index.js";

test("adds tax to the sum", () => {
	assert.equal(total([{ cents: 400 }, { cents: 600 }]), 1200);
});
