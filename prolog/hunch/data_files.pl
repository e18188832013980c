:- module(hunch_data_files,
          [ data_path/2,                % +File, -Path
            is_dialect_option/1,        % +Option
            table_description/4         % +File, +Columns, +Options, -Table
          ]).

/** <module> The files that declarations name
*/

:- autoload(library(apply), [maplist/3]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [member/2]).
:- autoload(library(option), [option/3]).

%!  data_path(+File, -Path:atom) is det.
%
%   A relative File starts from the file being loaded.

data_path(File, Path) :-
    must_be(ground, File),
    (   prolog_load_context(directory, Folder)
    ->  true
    ;   working_directory(Folder, Folder)
    ),
    absolute_file_name(File, Path, [relative_to(Folder)]).

%!  is_dialect_option(+Option) is semidet.

is_dialect_option(separator(_)).
is_dialect_option(decimal(_)).
is_dialect_option(header(_)).

%!  table_description(+File, +Columns:list, +Options:list, -Table) is det.
%
%   Table is what C++ needs to read these columns of a text table, or all of them if the list is empty.

table_description(File, Columns, Options, table(Path, Ranges, Separator, Decimal, Header)) :-
    data_path(File, Path),
    must_be(ground, Columns-Options),
    forall(member(Option, Options), ( is_dialect_option(Option) -> true ; domain_error(csv_option, Option) )),
    maplist(column_range, Columns, Ranges),
    mark_code(separator, [',', ;, '\t', '|', ' ', :], Options, Separator),
    mark_code(decimal, ['.', ','], Options, Decimal),
    option(header(Header), Options, open),
    ( Header == open -> true ; must_be(boolean, Header) ).

column_range(Given, From-To) :-
    ( Given = From-To -> true ; From-To = Given-Given ),
    forall(member(Column, [From, To]),
           ( ( atom(Column) ; string(Column) ; integer(Column), Column > 0 ) -> true ; domain_error(column, Given) )).

mark_code(Name, Marks, Options, Code) :-
    Option =.. [Name, Mark],
    (   memberchk(Option, Options)
    ->  must_be(oneof(Marks), Mark),
        char_code(Mark, Code)
    ;   Code = 0
    ).
