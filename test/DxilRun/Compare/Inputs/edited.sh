# edited.sh SCRATCH SAMPLE SED-SCRIPT: compares a sample with an edit of its text, which must differ.
sample="$(dirname "$0")/../../../Inputs/compile/$2"
sed -E "$3" "$sample.ll" > "$1.ll"
dxdiff "$sample.dxil" "$1.ll"
test $? = 1
