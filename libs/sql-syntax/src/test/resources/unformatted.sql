select a,b from t where x=1; select count(*) as n, customer_id, first_name, last_name, email_address, another_long_column, yet_another from customer c join address a on a.id = c.address_id left join city on city.id = a.city_id and city.name like 'abcdefghijklmnopqrstuvwxyz%' and x = 2 where c.active = 1 and (c.store_id in (select id from store where manager_staff_id > 10 and region = 'north-west-and-more' order by 1) or c.x is null) group by 1 order by 2 desc limit 5;
with a as (select 1), b as (select a_long_column_name, another_long_column_name from some_table where x between 1 and 2)
select case when a_long_column_name = 1 then 'aaaaaaaaaaaaaaaaaaaaaaaaa' when b = 2 then 'bbbbbbbbbbbbbbb' else 3 end x -- why
from a union all select 2;
insert into t (a,b) values (1,'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'), (2,'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb'), (3, 'c') on duplicate key update a=values(a);
create table t(id int unsigned not null auto_increment primary key, name varchar(20) default 'x', -- the name
 key k(name), constraint fk_long_name_of_constraint foreign key (id) references other_table(id) on delete cascade on update restrict) engine=InnoDB default charset=utf8mb4 partition by range(id) (partition a values less than (1), partition b values less than maxvalue);
alter table t add column a int,
drop column b;
delimiter $$
create function f(a int, b varchar(10)) returns int deterministic begin declare x int default 0; declare c cursor for select 1 from t; declare continue handler for not found begin set x=1; end;


-- loop
l: while x<10 do if x=1 then leave l; elseif x=2 then select 1 into x
from t; else set x=x+1; end if; end while l; case x when 1 then return 1; else return 2; end case; repeat set x=1; until x end repeat; return x; end$$
create trigger g before insert on t for each row
set new.a=1$$
create event e on schedule every 1 day
do delete from t$$
delimiter ;
grant select, insert on db.* to 'someone_with_a_long_name'@'localhost' identified by 'secret' with grant option;
create rest view /city on service /s schema /d as sakila.city class City @insert { id: city_id @sortable, country: sakila.country @unnest { name: country } } authentication required options {"a": true, "b": [1,2]};
create view v as select a
from t with check option;
update t join u on t.a=u.a
set a=1 where b=2;
