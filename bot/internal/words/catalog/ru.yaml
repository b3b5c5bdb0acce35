percent: "{{.Percent}}%"
