#!/usr/bin/env bash
# Streamlit 1.69.0 (PyPI) with a form of its widgets. Usage: streamlit.sh DIR PORT [DATA=DIR/data]. No login.
# Check: every request that is sent is appended to DATA/saved.jsonl.
set -euo pipefail
mkdir -p "$1"; DIR=$(cd "$1" && pwd); PORT=$2; D=${3:-$DIR/data}
[ -x "$DIR/venv/bin/streamlit" ] || { python3 -m venv "$DIR/venv"; "$DIR/venv/bin/pip" -q install streamlit==1.69.0; }
mkdir -p "$D"; cd "$D"
cat > app.py <<'PY'
import datetime, json
import streamlit as st

st.title('Travel request')
request = dict(
    name=st.text_input('Full name'),
    team=st.selectbox('Team', ['Sales', 'Support', 'Research'] + [f'Unit {i}' for i in range(200)]),
    countries=st.multiselect('Countries', ['France', 'Japan', 'Brazil', 'Kenya', 'Canada'], ['France']),
    budget=st.slider('Budget', 0, 5000, 1000, 50),
    travellers=st.number_input('Travellers', 1, 20, 1),
    start=st.date_input('Start date', datetime.date(2027, 1, 10)),
    departure=st.time_input('Departure', datetime.time(9, 0)),
    cabin=st.radio('Class', ['Economy', 'Business']),
    visa=st.checkbox('Needs a visa'),
    urgent=st.toggle('Urgent'),
    priority=st.segmented_control('Priority', ['Low', 'High']),
    notes=st.text_area('Notes'),
    quote=st.file_uploader('Quote'),
)
if st.button('Send request'):
    quote = request['quote'] and request['quote'].getvalue().decode()
    with open('saved.jsonl', 'a') as saved:
        print(json.dumps({**request, 'quote': quote}, default=str), file=saved)
    st.success('Request sent')
PY
exec "$DIR/venv/bin/streamlit" run app.py --server.address 127.0.0.1 --server.port "$PORT" --server.headless true \
  --browser.gatherUsageStats false --server.fileWatcherType none
