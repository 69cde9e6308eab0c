import {
  DagTimetable,
  TasksItem,
  type DagRoot,
  type Operator,
} from "./vendor/dag/index.js";
import { configureDag, configureTask } from "./vendor/dag/settings.js";

const PULL =
  "{{ task_instance.xcom_pull(task_ids='extract', dag_id='sales', key='return_value') }}";

function item(task: Operator): TasksItem {
  return TasksItem.create({ __var: task });
}

function stub(task_id: string, ...op_args: string[]): Operator {
  const undeclared = {
    _operator_name: "@task.stub",
    has_retry_policy: false,
    is_stub: true,
    op_args,
    op_kwargs: {},
    python_callable_name: task_id,
  };
  return {
    task_id,
    task_type: "_StubOperator",
    _task_module: "airflow.providers.standard.decorators.stub",
    template_fields: ["op_args", "op_kwargs"],
    template_fields_renderers: { op_args: "py", op_kwargs: "py" },
    retry_delay: 300,
    _needs_expansion: false,
    ...undeclared,
  };
}

/** The Dag of dags/sales.py, as Airflow serializes it. */
export function sales(folder: string): DagRoot {
  const extract = item({ ...stub("extract"), downstream_task_ids: ["report"] });
  const report = item({
    ...configureTask(stub("report", PULL, "eu"), {
      retries: 0,
      queue: "default",
    }),
    _arg_bindings: [
      {
        name: "rows",
        kind: "xcom",
        task_id: "extract",
        value_schema: { type: "array", items: {} },
      },
      {
        name: "region",
        kind: "literal",
        value: "eu",
        value_schema: { type: "string" },
      },
      {
        name: "limit",
        kind: "literal",
        value: 0,
        from_default: true,
        value_schema: { type: "integer", format: "int64" },
      },
    ],
  });
  const root: DagRoot = {
    __version: 3,
    client_defaults: { tasks: { retries: 3, queue: "celery_q" } },
    dag: {
      dag_id: "sales",
      fileloc: `${folder}/sales.py`,
      relative_fileloc: "sales.py",
      _processor_dags_folder: folder,
      tasks: [extract, report],
      task_group: {
        _group_id: null,
        group_display_name: "",
        prefix_group_id: true,
        children: {
          extract: ["operator", "extract"],
          report: ["operator", "report"],
        },
        tooltip: "",
        ui_color: "CornflowerBlue",
        ui_fgcolor: "#000",
        upstream_group_ids: [],
        downstream_group_ids: [],
        upstream_task_ids: [],
        downstream_task_ids: [],
      },
      timetable: DagTimetable.decode({
        __type: "airflow.timetables.simple.NullTimetable",
        __var: {},
      }),
      timezone: "UTC",
      allowed_run_types: null,
      deadline: null,
      dag_dependencies: [],
      edge_info: {},
      params: [],
    },
  };
  root.dag = configureDag(root.dag, {
    catchup: false,
    disable_bundle_versioning: false,
    max_active_runs: 16,
    max_active_tasks: 16,
    max_consecutive_failed_dag_runs: 0,
  });
  return root;
}
