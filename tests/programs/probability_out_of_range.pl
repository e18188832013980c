% The message names the clause and the value 1.5.
%Expected outcome:
% ERROR
%Message: probability_out_of_range.pl:7
%Message: full(6) is 1.5

P::full(N) :- P is N/4.
query(full(6)).
