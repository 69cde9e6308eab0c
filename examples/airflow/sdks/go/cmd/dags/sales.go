package main

import (
	"example.com/sdk/internal/dag"
	"example.com/sdk/internal/dag/wire"
)

const pull = "{{ task_instance.xcom_pull(task_ids='extract', dag_id='sales', key='return_value') }}"

type object = map[string]any

func stub(taskID string, opArgs ...any) *dag.Operator {
	return &dag.Operator{
		TaskID:                  taskID,
		TaskType:                wire.Some("_StubOperator"),
		TaskModule:              "airflow.providers.standard.decorators.stub",
		TemplateFields:          wire.Some([]string{"op_args", "op_kwargs"}),
		TemplateFieldsRenderers: wire.Some(dag.Dict{"op_args": "py", "op_kwargs": "py"}),
		RetryDelay:              wire.Some(dag.Timedelta(300)),
		NeedsExpansion:          wire.Some(false),
		AdditionalProperties: object{
			"_operator_name":       "@task.stub",
			"has_retry_policy":     false,
			"is_stub":              true,
			"op_args":              append([]any{}, opArgs...),
			"op_kwargs":            object{},
			"python_callable_name": taskID,
		},
	}
}

// sales is the Dag of dags/sales.py, as Airflow serializes it.
func sales(folder string) *dag.DagRoot {
	extract, report := stub("extract"), stub("report", pull, "eu")
	extract.DownstreamTaskIDs = wire.Some([]string{"report"})
	report.Configure(dag.TaskSettings{Retries: wire.Int(0), Queue: wire.Some("default")})
	report.ArgBindings = wire.Some([]*dag.ArgBinding{{
		Name:        "rows",
		Kind:        dag.ArgBindingKindXcom,
		TaskID:      wire.Some("extract"),
		ValueSchema: wire.Some(object{"type": "array", "items": object{}}),
	}, {
		Name:        "region",
		Kind:        dag.ArgBindingKindLiteral,
		Value:       wire.Some[any]("eu"),
		ValueSchema: wire.Some(object{"type": "string"}),
	}, {
		Name:        "limit",
		Kind:        dag.ArgBindingKindLiteral,
		Value:       wire.Some[any](0),
		FromDefault: wire.Some(true),
		ValueSchema: wire.Some(object{"type": "integer", "format": "int64"}),
	}})
	timetable := object{"__type": "airflow.timetables.simple.NullTimetable", "__var": object{}}
	root := &dag.DagRoot{
		Version:        3,
		ClientDefaults: wire.Some(&dag.DagClientDefaults{Tasks: wire.Some(object{"retries": 3, "queue": "celery_q"})}),
		Dag: &dag.Dag{
			DagID:               "sales",
			Fileloc:             folder + "/sales.py",
			RelativeFileloc:     wire.Some("sales.py"),
			ProcessorDagsFolder: wire.Some(folder),
			Tasks:               dag.Tasks{{Var: extract}, {Var: report}},
			TaskGroup: wire.Some(&dag.TaskGroup{
				PrefixGroupID: true,
				Children:      dag.Dict{"extract": []any{"operator", "extract"}, "report": []any{"operator", "report"}},
				UIColor:       "CornflowerBlue",
				UIFgcolor:     "#000",
			}),
			Timetable:       wire.Some(&dag.DagTimetable{AdditionalProperties: timetable}),
			Timezone:        wire.Some[dag.Timezone](&dag.TimezoneString{Value: "UTC"}),
			AllowedRunTypes: wire.Null[[]string](),
			Deadline:        wire.Null[dag.DagDeadline](),
			DagDependencies: wire.Some(dag.DagDependencies{}),
			EdgeInfo:        wire.Some(dag.EdgeInfo{}),
			Params:          wire.Some(dag.Params{}),
		},
	}
	root.Dag.Configure(dag.DagSettings{
		Catchup:                     wire.Some(false),
		DisableBundleVersioning:     wire.Some(false),
		MaxActiveRuns:               wire.Int(16),
		MaxActiveTasks:              wire.Int(16),
		MaxConsecutiveFailedDagRuns: wire.Int(0),
	})
	return root
}
