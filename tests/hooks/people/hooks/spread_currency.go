package hooks

func SpreadCurrencyUp(old map[string]any, lose func(key string), refuse func(reason string) map[string]any) map[string]any {
	lines := old["lines"].([]any)
	if len(lines) == 0 {
		lose("currency")
	}
	for _, line := range lines {
		line.(map[string]any)["currency"] = old["currency"]
	}
	return map[string]any{"lines": lines}
}

func SpreadCurrencyDown(fresh map[string]any, lose func(key string), refuse func(reason string) map[string]any) map[string]any {
	currencies := map[any]bool{}
	for _, item := range fresh["lines"].([]any) {
		line := item.(map[string]any)
		fresh["currency"], currencies[line["currency"]] = line["currency"], true
		delete(line, "currency")
	}
	if len(currencies) != 1 {
		return refuse("the lines need one currency")
	}
	return fresh
}
