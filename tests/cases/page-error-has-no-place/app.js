globalThis.discount = coupon => coupon.rule.percent
