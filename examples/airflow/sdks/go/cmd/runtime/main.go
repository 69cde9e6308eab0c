// Runtime carries out one task for Airflow's supervisor.
package main

import (
	"log"

	"example.com/sdk/internal/supervisor"
)

func main() {
	if err := connect(serve); err != nil {
		log.Fatal(err)
	}
}

func serve(c *channel) error {
	details, err := expect[*supervisor.StartupDetails](c.receive())
	if err != nil {
		return err
	}
	return run(c, details)
}
