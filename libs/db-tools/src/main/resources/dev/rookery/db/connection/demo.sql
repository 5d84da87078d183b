-- An invented survey of birds at six sites. The counts come from a formula, so every build gives the same rows.
BEGIN;

CREATE TABLE species (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  scientific_name TEXT NOT NULL,
  family TEXT NOT NULL
);
INSERT INTO species (name, scientific_name, family) VALUES
  ('Rook', 'Corvus frugilegus', 'Corvidae'),
  ('Jackdaw', 'Coloeus monedula', 'Corvidae'),
  ('Raven', 'Corvus corax', 'Corvidae'),
  ('Magpie', 'Pica pica', 'Corvidae'),
  ('Grey heron', 'Ardea cinerea', 'Ardeidae'),
  ('Little egret', 'Egretta garzetta', 'Ardeidae'),
  ('Cormorant', 'Phalacrocorax carbo', 'Phalacrocoracidae'),
  ('Gannet', 'Morus bassanus', 'Sulidae'),
  ('Puffin', 'Fratercula arctica', 'Alcidae'),
  ('Starling', 'Sturnus vulgaris', 'Sturnidae'),
  ('Swift', 'Apus apus', 'Apodidae');

CREATE TABLE sites (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  habitat TEXT NOT NULL,
  hectares REAL NOT NULL
);
INSERT INTO sites (name, habitat, hectares) VALUES
  ('Elm Row', 'farmland', 42.5),
  ('Mill Pond', 'wetland', 8.25),
  ('North Cliffs', 'coast', 120),
  ('Abbey Tower', 'town', 1.5),
  ('Long Wood', 'woodland', 310),
  ('Salt Marsh', 'wetland', 75);

CREATE TABLE sightings (
  id INTEGER PRIMARY KEY,
  species_id INTEGER NOT NULL REFERENCES species (id),
  site_id INTEGER NOT NULL REFERENCES sites (id),
  seen_on DATE NOT NULL,
  birds INTEGER NOT NULL CHECK (birds > 0),
  note TEXT
);
CREATE INDEX sightings_by_date ON sightings (seen_on);
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)
INSERT INTO sightings (species_id, site_id, seen_on, birds, note)
SELECT 1 + i * i % 97 % 11, 1 + i * 7 % 53 % 6, date('2026-01-01', '+' || (i * 364 / 600) || ' days'),
  1 + i * 31 % 40 * (11 - i * i % 97 % 11) / 6, CASE i % 9 WHEN 0 THEN 'nesting' WHEN 4 THEN 'in flight' END
FROM n;

CREATE VIEW species_totals AS
SELECT species.name, count(*) AS sightings, sum(birds) AS birds
FROM sightings JOIN species ON species.id = species_id
GROUP BY species.id;

COMMIT;
