CREATE OR REPLACE VIEW staging.tickets AS
SELECT id AS ticket_id, customer_id, topic, date_diff('hour', opened_at, solved_at) AS hours_to_solve
FROM raw.tickets;
