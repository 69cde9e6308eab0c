package hooks

object ProbeHook {
    fun up(
        old: Map<String, Any?>,
        lose: (String) -> Unit,
        refuse: (String) -> Nothing,
    ): Map<String, Any?> =
        when (old["mode"]) {
            "fail" -> error("${old["notes"]}")
            "invalid" -> mapOf("mode" to 1)
            "stray" -> old + ("other" to 1)
            "foreign" -> old + ("notes" to listOf(lose))
            "lose" -> old.also { lose("notes") }
            "lose another" -> old.also { lose("other") }
            "alter" -> (old["notes"] as MutableList<*>).clear().let { refuse("altered") }
            else -> old
        }

    fun down(
        new: Map<String, Any?>,
        lose: (String) -> Unit,
        refuse: (String) -> Nothing,
    ): Map<String, Any?> = up(new, lose, refuse)
}
