-- The columns that are searched hold an address in lower case. A task's own record keeps its spelling.
UPDATE tasks SET user_name = lower(user_name{{.ASCII}}) WHERE user_name LIKE '%@%' AND user_name <> lower(user_name{{.ASCII}});
UPDATE approvals SET user_name = lower(user_name{{.ASCII}}) WHERE user_name LIKE '%@%' AND user_name <> lower(user_name{{.ASCII}});
UPDATE audit SET spared = lower(spared{{.ASCII}}) WHERE spared LIKE '%@%' AND spared <> lower(spared{{.ASCII}});
