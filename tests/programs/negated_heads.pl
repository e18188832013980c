% A negated head overrules the clauses before and after it, and a query may be a rule.
%Expected outcome:
% on(a,floor) 0.5333333333
% on(a,shelf) 0.25

0.5::\+on(a, shelf) :- windy.
1/3::on(a, shelf); 2/3::on(a, floor).
\+on(a, floor) :- swept.
0.5::windy. 0.2::swept.
query(on(a, Place)) :- member(Place, [floor, shelf]).
