-- What a call's web searches cited, as JSON, and whether it could search at all.
ALTER TABLE calls ADD COLUMN sources TEXT;
ALTER TABLE calls ADD COLUMN could_search INTEGER NOT NULL DEFAULT 0;
ALTER TABLE charges ADD COLUMN searches INTEGER NOT NULL DEFAULT 0;

-- Why the model was not shown the prompt's images, if it was not.
ALTER TABLE calls ADD COLUMN images_left_out TEXT;
