package hooks

object SpreadCurrencyHook {
    fun up(
        old: Map<String, Any?>,
        lose: (String) -> Unit,
        refuse: (String) -> Nothing,
    ): Map<String, Any?> {
        val lines = (old["lines"] as List<*>).map { it as Map<*, *> + ("currency" to old["currency"]) }
        if (lines.isEmpty()) lose("currency")
        return mapOf("lines" to lines)
    }

    fun down(
        new: Map<String, Any?>,
        lose: (String) -> Unit,
        refuse: (String) -> Nothing,
    ): Map<String, Any?> {
        val lines = (new["lines"] as List<*>).map { it as Map<*, *> }
        val currency = lines.map { it["currency"] }.distinct().singleOrNull() ?: refuse("the lines need one currency")
        return mapOf("currency" to currency, "lines" to lines.map { it - "currency" })
    }
}
