package example.sdk.dags

import example.sdk.dag.ArgBinding
import example.sdk.dag.ArgBindingKind
import example.sdk.dag.Dag
import example.sdk.dag.DagClientDefaults
import example.sdk.dag.DagRoot
import example.sdk.dag.DagTimetable
import example.sdk.dag.Operator
import example.sdk.dag.TaskGroup
import example.sdk.dag.TasksItem
import example.sdk.dag.Timezone
import example.sdk.dag.configure
import example.sdk.dag.runtime.Present

private const val PULL = "{{ task_instance.xcom_pull(task_ids='extract', dag_id='sales', key='return_value') }}"
private val EMPTY = emptyMap<String, Any?>()

private fun stub(
    taskId: String,
    vararg opArgs: String,
) = Operator(
    taskId = taskId,
    taskType = "_StubOperator",
    taskModule = "airflow.providers.standard.decorators.stub",
    templateFields = listOf("op_args", "op_kwargs"),
    templateFieldsRenderers = mapOf("op_args" to "py", "op_kwargs" to "py"),
    retryDelay = 300.0,
    needsExpansion = false,
    extraFields =
        mapOf(
            "_operator_name" to "@task.stub",
            "has_retry_policy" to false,
            "is_stub" to true,
            "op_args" to opArgs.toList(),
            "op_kwargs" to EMPTY,
            "python_callable_name" to taskId,
        ),
)

/** The Dag of dags/sales.py, as Airflow serializes it. */
fun sales(folder: String): DagRoot {
    val bindings =
        listOf(
            ArgBinding("rows", ArgBindingKind.XCOM, taskId = "extract")
                .withValueSchema(mapOf("type" to "array", "items" to EMPTY)),
            ArgBinding("region", ArgBindingKind.LITERAL, value = Present("eu"))
                .withValueSchema(mapOf("type" to "string")),
            ArgBinding("limit", ArgBindingKind.LITERAL, value = Present(0), fromDefault = true)
                .withValueSchema(mapOf("type" to "integer", "format" to "int64")),
        )
    val extract = stub("extract").copy(downstreamTaskIds = listOf("report"))
    val report = stub("report", PULL, "eu").copy(argBindings = bindings).configure { retries(0).queue("default") }
    val group =
        TaskGroup(
            groupId = null,
            groupDisplayName = "",
            prefixGroupId = true,
            children = listOf("extract", "report").associateWith { listOf("operator", it) },
            tooltip = "",
            uiColor = "CornflowerBlue",
            uiFgcolor = "#000",
            upstreamGroupIds = emptyList(),
            downstreamGroupIds = emptyList(),
            upstreamTaskIds = emptyList(),
            downstreamTaskIds = emptyList(),
        )
    val dag =
        Dag(
            dagId = "sales",
            fileloc = "$folder/sales.py",
            relativeFileloc = "sales.py",
            processorDagsFolder = Present(folder),
            tasks = listOf(TasksItem(extract), TasksItem(report)),
            taskGroup = Present(group),
            timetable = DagTimetable(extraFields = mapOf("__type" to "airflow.timetables.simple.NullTimetable", "__var" to EMPTY)),
            timezone = Timezone.StringValue("UTC"),
            allowedRunTypes = Present(null),
            deadline = Present(null),
            dagDependencies = emptyList(),
            edgeInfo = emptyMap(),
            params = emptyList(),
        ).configure {
            catchup(false)
            disableBundleVersioning(false)
            maxActiveRuns(16)
            maxActiveTasks(16)
            maxConsecutiveFailedDagRuns(0)
        }
    return DagRoot(version = 3, dag = dag, clientDefaults = DagClientDefaults(mapOf("retries" to 3, "queue" to "celery_q")))
}
